import type { Compaction } from '../core/entry.ts';
import type { Message } from '../core/message.ts';
import { carryOver } from './carry-over.ts';
import { contextSize, prefixSize, roomOf, toldSize, windowOf } from './room.ts';
import { summarise } from './summary.ts';
import { tokensIn } from './tokens.ts';
import { rewrite, transcriptOf } from './transcript.ts';
import { setActivity, type Turn } from './turn.ts';

/** Shares of the room. A compaction frees about half of it, so that the next one is far off. */
const TARGET_SHARE = 0.5;
const RECENT_SHARE = 0.2;
/** The last step may take more than its share, since the model has yet to read its results. */
const LAST_STEP_SHARE = 0.55;

/** After an overflow, the room is taken to be this share of what the service refused. */
const REFUSED_SHARE = 0.8;
const LEAST_ROOM = 500;

interface Options {
  /** The service refused the present size, whatever its window was thought to be. */
  overflowed?: boolean;
  /** Even when empty, it means that the user has asked for a summary. */
  focus?: string;
}

/** Makes room: by dropping old tool output where that is enough, and else by summarising. */
export async function compact(turn: Turn, { overflowed = false, focus }: Options = {}): Promise<void> {
  const { store } = turn;
  const asked = focus !== undefined;
  const messages = transcriptOf(store.getState().history);
  const size = tokensIn(messages);
  const told = toldSize(turn);
  const room = Math.min(trueRoom(turn, size), overflowed ? size * REFUSED_SHARE : Infinity);
  if (!asked) refuseHugeMessage(messages, overflowed ? room : windowOf(turn) - prefixSize(turn));

  const compaction: Compaction = { type: 'compaction', kept: asked ? 0 : countRecent(messages, room) };
  const sizeAfter = () => tokensIn(rewrite(messages, compaction)) + (compaction.summary ? told : 0);
  if (compaction.kept === 0 || sizeAfter() - told > room * TARGET_SHARE) {
    setActivity(turn, 'compacting');
    const summary = await summarise(turn, messages.slice(0, messages.length - compaction.kept), room, focus);
    compaction.summary = carryOver(store.getState(), summary, room);
    setActivity(turn, 'thinking');
  }

  if (sizeAfter() < size) store.append(compaction);
  else if (asked) store.notify('info', 'The conversation is already as short as a summary would be.');
  else if (overflowed) throw new Error('The conversation is too long for the model, and cannot be made shorter.');
}

/** The room, corrected by the service's count where the guesses run low. Throws if there is none to be had. */
function trueRoom(turn: Turn, size: number): number {
  const room = roomOf(turn);
  if (room < LEAST_ROOM) {
    throw new Error(
      `The system prompt and tools take about ${prefixSize(turn)} tokens, and instructions such as AGENTS.md ${toldSize(turn)}, which leaves no room in the context. Shorten them, use a model with a larger window, or correct --context-window.`,
    );
  }
  return room * Math.min(1, (prefixSize(turn) + size) / contextSize(turn));
}

/** The model has to read a message before it can be summarised. */
function refuseHugeMessage(messages: readonly Message[], most: number): void {
  const last = messages.findLast(canStartRecent);
  const tokens = last?.role === 'user' ? tokensIn([last]) : 0;
  if (tokens <= most) return;
  throw new Error(
    `Your message takes about ${tokens} tokens, which is more than the context has room for. Send less, or put the text in a file.`,
  );
}

/** A cut before such a message parts no call from its result. */
function canStartRecent(message: Message): boolean {
  return message.role === 'assistant' || (message.role === 'user' && message.typed !== undefined);
}

/** How many of the last messages stay word for word. The user's unread message always does. */
function countRecent(messages: readonly Message[], room: number): number {
  let kept = 0;
  let tokens = 0;
  let share = LAST_STEP_SHARE;
  for (const [index, message] of messages.toReversed().entries()) {
    tokens += tokensIn([message]);
    if (!canStartRecent(message)) continue;
    const unread = kept === 0 && message.role === 'user';
    if (!unread && tokens > room * share) break;
    kept = index + 1;
    if (message.role === 'assistant') share = RECENT_SHARE;
  }
  return kept;
}
