import { type ResultMessage, text, textOf } from '../core/message.ts';
import { clip } from '../core/text.ts';
import { RESULT_LIMIT, type ToolResult } from '../core/tool.ts';
import type { View } from '../core/view.ts';
import { BYTES_PER_TOKEN } from './tokens.ts';
import { masked, type Parts } from './turn.ts';

/** In a small window, one result may fill this much of it. */
const WINDOW_SHARE = 0.25;

/** Makes what a tool returned fit to send and to save: bounded, with no key and nothing live in it. */
export function toResult(parts: Parts, callId: string, result: ToolResult, ms: number): ResultMessage {
  const window = parts.store.getState().status.model?.contextWindow ?? Infinity;
  const limit = Math.min(RESULT_LIMIT, window * WINDOW_SHARE * BYTES_PER_TOKEN);
  const whole = typeof result.content === 'string' ? [text(result.content)] : result.content;
  const images = whole.filter((part) => part.type === 'image');
  // Masking comes first, since a cut could split a key.
  const words = clip(parts.mask(textOf(whole)), limit);
  return {
    role: 'result',
    callId,
    outcome: result.outcome ?? 'ok',
    content: words.trim() || images.length === 0 ? [text(words.trim() ? words : '(no output)'), ...images] : images,
    view: result.view ? masked(parts, atRest(result.view)) : { kind: 'text', text: words },
    ms,
    keep: result.keep,
  };
}

const atRest = (view: View): View => (view.kind === 'terminal' ? { ...view, live: undefined } : view);
