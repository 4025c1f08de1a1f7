import { setImmediate as nextTurn } from 'node:timers/promises';
import { printable } from '../../src/core/text.ts';

/** Searching gives way to typing after each batch. */
const BATCH = 10_000;
/** How many matches of each kind are worth the full ranking. */
const SHORTLIST = 100;
const MOST_RESULTS = 50;

/**
 * The best fuzzy matches. Ranking every path of a large repository is too slow, so plain searches make
 * a shortlist first. Resolves to undefined as soon as the answer is no longer wanted.
 */
export async function matchFiles(paths: string[], query: string, wanted: () => boolean): Promise<string[] | undefined> {
  const { default: fuzzysort } = await import('fuzzysort');
  const typed = query.toLowerCase();
  const typedFolders = nameStart(typed);
  const [named, together, inName, scattered] = [new Shortest(), new Shortest(), new Shortest(), new Shortest()];

  for (let start = 0; start < paths.length; start += BATCH) {
    if (start > 0) await nextTurn();
    if (!wanted()) return undefined;
    for (const path of paths.slice(start, start + BATCH)) {
      if (!named.wants(path)) continue;
      const lower = path.toLowerCase();
      const from = latestStart(lower, typed);
      if (from < 0) continue;
      if (lower.includes(typed))
        (lower.startsWith(typed, nameStart(lower) - typedFolders) ? named : together).add(path);
      else (lower.includes('/', from) ? scattered : inName).add(path);
    }
  }

  const ranked = [[...together.best(), ...inName.best()], scattered.best()].flatMap((shortlist) =>
    fuzzysort.go(query, shortlist, { limit: MOST_RESULTS, threshold: 0 }).map((result) => result.target),
  );
  fuzzysort.cleanup();
  return [...named.best(), ...ranked].filter(canBeMentioned).slice(0, MOST_RESULTS);
}

const nameStart = (path: string) => path.lastIndexOf('/', path.length - 2) + 1;

/** The last place from which a text holds these letters in order, or -1. */
function latestStart(text: string, letters: string): number {
  let at = text.length;
  for (let index = letters.length - 1; index >= 0 && at >= 0; index--) {
    const code = letters.charCodeAt(index);
    do at--;
    while (at >= 0 && text.charCodeAt(at) !== code);
  }
  return at;
}

const canBeMentioned = (path: string) => printable(path) === path && !/["\n]/.test(path);

/** Keeps the shortest paths that it is given. */
class Shortest {
  #paths: string[] = [];
  #longest = Number.POSITIVE_INFINITY;

  wants(path: string): boolean {
    return path.length < this.#longest;
  }

  add(path: string): void {
    if (!this.wants(path) || this.#paths.push(path) < 2 * SHORTLIST) return;
    this.#paths = this.best();
    this.#longest = this.#paths.at(-1)?.length ?? 0;
  }

  best(): string[] {
    return this.#paths.sort((a, b) => a.length - b.length || (a < b ? -1 : 1)).slice(0, SHORTLIST);
  }
}
