import type { Entry } from '../core/entry.ts';
import { type Message, note, textOf, type UserMessage } from '../core/message.ts';
import { prefixOf, toldOf } from '../store/selectors.ts';
import { orAbort } from './abort.ts';
import { addMessage, type Inbox, masked, type Turn } from './turn.ts';

export const INTERRUPTION = note('The user interrupted.');

/** Appends what the model has yet to hear: changes in its surroundings, then what the user has sent. */
export async function brief(turn: Turn, inbox: Inbox): Promise<void> {
  const { store, signal } = turn;
  signal.throwIfAborted();
  if (!prefixOf(store.getState().history)) {
    store.append({ type: 'start', ...masked(turn, await orAbort(turn.prefix(), signal)) });
  }
  tellChanges(turn);
  await inbox.deliver();
  signal.throwIfAborted();
}

/** The system prompt never changes, so a new date, branch or instruction arrives as a message. */
export function tellChanges(turn: Turn): void {
  const { store, surroundings } = turn;
  const { history } = store.getState();
  const told = toldOf(history);
  const system = prefixOf(history)?.system ?? '';
  const changed = Object.entries(surroundings.facts())
    .map(([topic, text]) => ({ topic, text: turn.mask(text) }))
    .filter(({ topic, text }) => (told.has(topic) ? told.get(topic) !== text : !system.includes(text)));
  const changes = changed.map(({ topic, text }) => text || `This no longer applies: ${topic}.`);
  const lines = [...changes, ...surroundings.news()];
  if (lines.length > 0) addMessage(turn, note(lines.join('\n\n')));
  for (const fact of changed) store.append({ type: 'told', ...fact });
}

/** After a failure the message is still waiting for its reply, so sending it again must not double it. */
export function addUserMessage(turn: Turn, message: UserMessage): void {
  const failed = failedMessage(turn.store.getState().history);
  if (JSON.stringify(failed?.content) !== JSON.stringify(masked(turn, message).content)) addMessage(turn, message);
}

/** The user's last message, if nothing but notes has followed it. */
function failedMessage(history: readonly Entry[]): UserMessage | undefined {
  const last = history.findLast((entry) => entry.type === 'message' && !isAside(entry.message));
  return last?.type === 'message' && last.message.role === 'user' ? last.message : undefined;
}

function isAside(message: Message): boolean {
  if (message.role !== 'user' || message.typed !== undefined || message.ran) return false;
  return textOf(message.content) !== textOf(INTERRUPTION.content);
}
