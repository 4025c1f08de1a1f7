import type { View } from './view.ts';

export interface Question {
  kind: 'permission' | 'limit' | 'plan' | 'confirm';
  title: string;
  /** Shown whole: the command, the diff, the plan. */
  view?: View;
  /** Why the agent asks, or what would be lost. */
  detail?: string;
  choices: Choice[];
  callId?: string;
  /** The flag that would have made the question needless, for a run with nobody to ask. */
  flag?: string;
}

export interface Choice {
  /** `y` is once, `a` always and `n` no. Every question has `n`; any other letter is a further way to say yes. */
  key: string;
  label: string;
}

export interface Answer {
  key: string;
  /** What the user added to a no. */
  reason?: string;
  /** Who answered, for the audit log, if not the user. */
  by?: string;
}

/** Answers `n` if the signal aborts first. */
export type Ask = (question: Question, signal?: AbortSignal) => Promise<Answer>;
