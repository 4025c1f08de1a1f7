import type { Compaction } from '../core/entry.ts';
import type { Message } from '../core/message.ts';
import { contextTokensOf } from '../store/selectors.ts';
import { carryOver } from './carry-over.ts';
import { summarise } from './summary.ts';
import { tokensIn, tokensInText } from './tokens.ts';
import { requestFrom, rewrite } from './transcript.ts';
import { setActivity, type Turn } from './turn.ts';

const FULL_SHARE = 0.8;

/** Shares of the room for messages. A compaction frees about half of it, so that the next one is far off. */
const RECENT_SHARE = 0.2;
const NEWEST_SHARE = 0.6;
const TARGET_SHARE = 0.5;
const SUMMARY_SHARE = 0.1;
const CARRIED_SHARE = 0.15;

const LEAST_ROOM = 500;

const limitOf = (turn: Turn) => Math.min(turn.provider().model.contextWindow * FULL_SHARE, turn.compactAt);

export function isFull(turn: Turn): boolean {
  return contextSize(turn) > limitOf(turn);
}

/** The service's last count and a guess at what has come since, or else a guess at everything. */
function contextSize(turn: Turn): number {
  const { history } = turn.store.getState();
  const { system, tools, messages } = requestFrom(history);
  const counted = contextTokensOf(history);
  if (!counted) return tokensInText(system + JSON.stringify(tools)) + tokensIn(messages);
  return counted + tokensIn(messages.slice(messages.findLastIndex((message) => message.role === 'assistant') + 1));
}

/**
 * Makes room: by dropping old tool output where that is enough, and else by summarising.
 * `overflowed` says that the service refused the present size, whatever its window was thought to be.
 * A `focus`, even an empty one, is the user asking for a summary.
 */
export async function compact(turn: Turn, options: { overflowed?: boolean; focus?: string }): Promise<void> {
  const { system, tools, messages } = requestFrom(turn.store.getState().history);
  const prefix = tokensInText(system + JSON.stringify(tools));
  const size = tokensIn(messages);
  const asked = options.focus !== undefined;
  const free = limitOf(turn) - prefix;
  if (free < LEAST_ROOM) {
    throw new Error(
      `The system prompt and tools take about ${prefix} tokens, which leaves no room in the context. Use a model with a larger window, or correct --context-window.`,
    );
  }
  // The service's count corrects the guesses, where they run low.
  const accuracy = Math.min(1, (prefix + size) / contextSize(turn));
  const room = Math.min(free * accuracy, options.overflowed ? size * FULL_SHARE : Infinity);

  const kept = asked ? 0 : countRecent(messages, room);
  const sizeAfter = (compaction: Compaction) => tokensIn(rewrite([...messages], compaction));
  let compaction: Compaction = { type: 'compaction', kept };
  if (asked || kept === 0 || sizeAfter(compaction) > room * TARGET_SHARE) {
    setActivity(turn, 'compacting');
    const older = messages.slice(0, messages.length - kept);
    const summary = await summarise(turn, older, { room, length: room * SUMMARY_SHARE, focus: options.focus });
    compaction = { ...compaction, summary: carryOver(turn.store.getState(), summary, room * CARRIED_SHARE) };
    setActivity(turn, 'thinking');
  }
  if (sizeAfter(compaction) < size) turn.store.append(compaction);
  else if (asked) turn.store.notify('info', 'The conversation is already as short as a summary would be.');
  else if (options.overflowed)
    throw new Error('The conversation is too long for the model, and cannot be made shorter.');
}

/** How many of the last messages stay word for word. A call and its result stay or go together. */
function countRecent(messages: readonly Message[], room: number): number {
  let kept = 0;
  let tokens = 0;
  for (const [index, message] of messages.toReversed().entries()) {
    tokens += tokensIn([message]);
    const unread = kept === 0 && message.role === 'user' && message.typed !== undefined;
    if (unread && tokens > room) {
      throw new Error(
        `Your message takes about ${tokens} tokens, which is more than the context has room for. Send less, or put the text in a file.`,
      );
    }
    if (!unread && tokens > room * (kept === 0 ? NEWEST_SHARE : RECENT_SHARE)) break;
    if (message.role === 'assistant' || (message.role === 'user' && message.typed !== undefined)) kept = index + 1;
  }
  return kept;
}
