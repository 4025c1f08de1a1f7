import { orAbort } from '../agent/abort.ts';
import type { Call } from '../core/message.ts';
import type { Question } from '../core/question.ts';
import type { Effect } from '../core/tool.ts';
import type { View } from '../core/view.ts';
import type { Doubt } from './verdict.ts';

/** Spells out control characters. Dropping them, as the screen does, could hide part of what the user approves. */
const visible = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export function flagFor(rules: string[]): string {
  return rules.map((rule) => `--allow '${rule.replaceAll("'", `'\\''`)}'`).join(' ') || '--mode yolo';
}

export function questionFor(doubt: Doubt, call: Call, view: View): Question {
  const always = doubt.rules.length > 0 && !doubt.onlyOnce;
  return {
    kind: 'permission',
    title: visible(doubt.title),
    view,
    detail: doubt.detail && visible(doubt.detail),
    choices: [
      { key: 'y', label: 'Once' },
      ...(always ? [{ key: 'a', label: visible(`Always: ${doubt.rules.join(', ')}`) }] : []),
      { key: 'n', label: 'No' },
    ],
    callId: call.id,
    flag: flagFor(doubt.rules),
  };
}

/** A command is shown from the very text that was judged. */
export async function viewOf(call: Call, effects: Effect[], preview: () => Promise<View | undefined>): Promise<View> {
  const text = (content: string): View => ({ kind: 'text', text: visible(content) });
  for (const effect of effects) {
    if (effect.kind === 'command') return text(effect.command);
    if (effect.kind === 'input') return text(effect.text);
  }
  return (await preview()) ?? text(JSON.stringify(call.input, null, 2));
}

/** Resolves to undefined if the signal aborts first. */
export type Queue = <T>(task: () => Promise<T>, signal: AbortSignal) => Promise<T | undefined>;

/** Runs one task at a time, so that an "always" can settle the questions that wait behind it. */
export function createQueue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (task, signal) => {
    const result = last.then(() => (signal.aborted ? undefined : task()));
    last = result.catch(() => {});
    return orAbort(result, signal).catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
  };
}
