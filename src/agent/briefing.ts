import { type Entry, entryFor } from '../core/entry.ts';
import { note, type UserMessage } from '../core/message.ts';
import { messagesOf, prefixOf } from '../store/selectors.ts';
import { orAbort } from './abort.ts';
import { type Inbox, masked, type Turn } from './turn.ts';

/** Appends what the model has yet to hear: changes in its surroundings, then the user's messages. */
export async function brief(turn: Turn, inbox: Inbox): Promise<void> {
  const { store } = turn;
  if (!prefixOf(store.getState().history)) {
    store.append({ type: 'start', ...(await orAbort(turn.prefix(), turn.signal)) });
  }
  tellChanges(turn);
  for (const message of await inbox.take()) {
    if (!isResent(store.getState().history, message)) store.append(entryFor(masked(turn, message)));
  }
}

export function tellChanges(turn: Turn): void {
  const { store, surroundings } = turn;
  const { history } = store.getState();
  const told = toldIn(history);
  const system = prefixOf(history)?.system ?? '';
  const changed = Object.entries(surroundings.facts()).filter(([topic, text]) =>
    told.has(topic) ? told.get(topic) !== text : !system.includes(text),
  );
  const lines = [
    ...changed.map(([topic, text]) => text || `This no longer applies: ${topic}.`),
    ...surroundings.news(),
  ];
  if (lines.length > 0) store.append(entryFor(note(turn.mask(lines.join('\n\n')))));
  for (const [topic, text] of changed) store.append({ type: 'told', topic, text: turn.mask(text) });
}

/** A summary replaces the messages that did the telling, so everything is told again after one. */
function toldIn(history: readonly Entry[]): Map<string, string> {
  const told = new Map<string, string>();
  for (const entry of history) {
    if (entry.type === 'told') told.set(entry.topic, entry.text);
    if (entry.type === 'compaction' && entry.summary) told.clear();
  }
  return told;
}

/** After a failure the message is still the last one, and sending it again must not double it. */
function isResent(history: readonly Entry[], message: UserMessage): boolean {
  const last = messagesOf(history).at(-1);
  return last?.role === 'user' && JSON.stringify(last.content) === JSON.stringify(message.content);
}
