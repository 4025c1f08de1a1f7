import type { Entry } from '../core/entry.ts';
import { type CallRecord, callsOf } from '../store/selectors.ts';

const RESTARTED =
  'The agent was restarted: earlier jobs have ended, and the shell is new, in the working folder and without earlier variables or functions.';

const LEAVES_STATE = /(?:^|[\s;&|])(?:cd|pushd|export|source|function)\s|(?:^|[;&\n])\s*\.\s|\(\)\s*\{/;

/** What the model of a reopened conversation must hear, if it may be counting on a job or on the shell's state. */
export const restartNews = (history: readonly Entry[]): string[] =>
  callsOf(history).some(leftState) ? [RESTARTED] : [];

function leftState({ name, input, result }: CallRecord): boolean {
  return name === 'bash' && (/^job \d/.test(result?.view.summary ?? '') || LEAVES_STATE.test(String(input.command)));
}
