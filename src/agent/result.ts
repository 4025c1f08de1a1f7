import { messageOf } from '../core/errors.ts';
import { type ResultMessage, text, textOf } from '../core/message.ts';
import { RESULT_LIMIT, type ToolResult } from '../core/tool.ts';
import type { View } from '../core/view.ts';
import { roomOf } from './room.ts';
import { clipTokens, tokensInText } from './tokens.ts';
import { masked, type Parts } from './turn.ts';

/** The results of one step may fill this much of the room. More, and a compaction would take them away unread. */
const STEP_SHARE = 0.4;

/** In tokens. Enough for an error, however small the window or many the calls. */
const LEAST_RESULT = 100;

export type ToResult = (callId: string, returned: ToolResult, ms: number) => ResultMessage;

/** Gives a function that makes each of a step's results fit to send and to save: bounded, with no key and nothing live. */
export function resultMaker(parts: Parts, count: number): ToResult {
  const budget = parts.store.getState().status.model ? roomOf(parts) * STEP_SHARE : Infinity;
  // Half of the budget is shared evenly, and the other half goes to whoever needs it first.
  const share = Math.max(budget / 2 / count, LEAST_RESULT);
  let spare = Math.max(0, budget / 2);

  return (callId, returned, ms) => {
    const whole = typeof returned.content === 'string' ? [text(returned.content)] : returned.content;
    const images = whole.filter((part) => part.type === 'image');
    // Masking comes first, since a cut could split a key.
    const words = clipTokens(parts.mask(textOf(whole)), share + spare, RESULT_LIMIT);
    spare -= Math.max(0, tokensInText(words) - share);
    const content = words.trim() ? [text(words), ...images] : images;
    return {
      role: 'result',
      callId,
      outcome: returned.outcome ?? 'ok',
      content: content.length > 0 ? content : [text('(no output)')],
      view: returned.view ? masked(parts, atRest(returned.view)) : { kind: 'text', text: words },
      ms,
      keep: returned.keep,
    };
  };
}

export const failure = (error: unknown): ToolResult => ({ content: messageOf(error), outcome: 'error' });

const atRest = (view: View): View => (view.kind === 'terminal' ? { ...view, live: undefined } : view);
