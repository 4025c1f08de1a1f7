import { entryFor } from '../core/entry.ts';
import { messageOf } from '../core/errors.ts';
import { callsIn, note, textOf } from '../core/message.ts';
import { brief } from './briefing.ts';
import { runCalls } from './calls.ts';
import { compact } from './compaction.ts';
import { createGuard } from './guard.ts';
import type { TurnResult } from './handle.ts';
import { requestReply } from './request.ts';
import { type Inbox, setActivity, type Turn } from './turn.ts';

/** How many replies in a row may be empty or cut short before the turn fails. */
const MOST_BAD_REPLIES = 3;

const CUT_SHORT = 'Your reply was cut off, and any unfinished call was not run. Go on, in smaller pieces.';
const EMPTY = 'Your reply was empty. Go on with the task, or give your answer.';

type Ending = Omit<TurnResult, 'steps'>;

/** Works on what is in the inbox until the model has answered, or something stops it. Never rejects. */
export async function runTurn(turn: Turn, inbox: Inbox): Promise<TurnResult> {
  const ending = await thinkAndAct(turn, inbox).catch(
    (error): Ending => ({ status: 'failed', text: messageOf(error) }),
  );
  return { ...(turn.signal.aborted ? { status: 'interrupted', text: 'Interrupted.' } : ending), steps: turn.step };
}

async function thinkAndAct(turn: Turn, inbox: Inbox): Promise<Ending> {
  const { store, signal, limits } = turn;
  const tell = (text: string) => store.append(entryFor(note(text)));
  const guard = createGuard(store);
  let badReplies = 0;
  let sentBack = false;

  while (true) {
    const limit = await limits.takeStep(signal);
    if (limit) return { status: 'stopped', text: limit };
    signal.throwIfAborted();
    turn.step++;

    // Think.
    setActivity(turn, 'thinking');
    await brief(turn, inbox);
    const { message, stop } = await requestReply(turn);
    const calls = callsIn(message);
    const answer = textOf(message.parts).trim();

    // Act, and observe.
    if (calls.length > 0) {
      setActivity(turn, 'running');
      const results = await runCalls(turn, calls);
      signal.throwIfAborted();
      const verdict = guard.judge(calls, results);
      if (verdict?.kind === 'nudge') tell(verdict.text);
      if (verdict?.kind === 'pause') await limits.pause(verdict.text, signal);
    }

    const cutShort = stop === 'length' || stop === 'window';
    if (cutShort || (calls.length === 0 && !answer && stop !== 'pause')) {
      if (++badReplies > MOST_BAD_REPLIES) {
        throw new Error(`The model's replies keep ${cutShort ? 'being cut off at its limit' : 'coming back empty'}.`);
      }
      if (stop === 'window') await compact(turn, { overflowed: true });
      tell(cutShort ? CUT_SHORT : EMPTY);
      continue;
    }
    badReplies = 0;
    if (calls.length > 0 || stop === 'pause' || !inbox.isEmpty()) continue;

    const reason = await turn.hooks.beforeStop(sentBack, signal);
    if (!reason) return { status: 'done', text: answer };
    sentBack = true;
    tell(reason);
  }
}
