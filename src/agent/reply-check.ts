import { type AssistantMessage, callsIn, note, textOf } from '../core/message.ts';
import type { StopReason } from '../core/provider.ts';
import { compact } from './compaction.ts';
import { addMessage, type Turn } from './turn.ts';

/** How many replies in a row may be empty or cut short before the turn fails. */
const MOST_BAD_REPLIES = 3;

const CUT_SHORT = {
  advice: 'Your reply was cut off, and any unfinished call was not run. Go on, in smaller pieces.',
  failure: "The model's replies keep being cut off at its limit.",
};
const EMPTY = {
  advice: 'Your reply was empty. Go on with the task, or give your answer.',
  failure: "The model's replies keep coming back empty.",
};

/** Gives a function that says whether a reply is complete, and if not, readies the history for the model to go on. */
export function createReplyCheck(turn: Turn) {
  let badReplies = 0;

  return async (message: AssistantMessage, stop: StopReason): Promise<boolean> => {
    if (stop === 'pause') return false;
    const fault = faultOf(message, stop);
    badReplies = fault ? badReplies + 1 : 0;
    if (!fault) return true;
    if (badReplies > MOST_BAD_REPLIES) throw new Error(fault.failure);
    if (stop === 'window') await compact(turn, { overflowed: true });
    addMessage(turn, note(fault.advice));
    return false;
  };
}

function faultOf(message: AssistantMessage, stop: StopReason) {
  if (stop === 'length' || stop === 'window') return CUT_SHORT;
  return callsIn(message).length > 0 || textOf(message.parts).trim() ? undefined : EMPTY;
}
