// Ways to work something out once, from things that are never changed in place.
import type { Entry } from './entry.ts';

/** The result keeps its identity for as long as its argument lives. */
export function oncePer<From extends object, To>(select: (from: From) => To): (from: From) => To {
  const results = new WeakMap<From, To>();
  return (from) => results.getOrInsertComputed(from, select);
}

/**
 * Adds up a whole history into a tally. What comes before an entry never changes, so each call goes on from where an
 * earlier one ended, and a step costs no more in a long conversation. The next call may change the tally in place.
 */
export function tallying<Tally>(start: () => Tally, add: (tally: Tally, entry: Entry) => void) {
  const tallies = new WeakMap<Entry, Tally>();
  return (history: readonly Entry[]): Tally => {
    const done = history.findLastIndex((entry) => tallies.has(entry));
    const [from, to] = [history[done], history.at(-1)];
    const tally = (from && tallies.get(from)) ?? start();
    if (from) tallies.delete(from);
    for (const entry of history.slice(done + 1)) add(tally, entry);
    if (to) tallies.set(to, tally);
    return tally;
  };
}
