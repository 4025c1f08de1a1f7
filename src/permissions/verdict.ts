import type { Env, Paths } from '../config/paths.ts';
import type { Mode, PathPolicy } from '../core/permission.ts';
import type { ListedRule, Rulebook } from './rulebook.ts';

/** What an effect is judged against. */
export interface Situation {
  paths: Paths;
  /** Worked out on first use. */
  policy(): PathPolicy;
  rules: Rulebook;
  env: Env;
  /** `ask` where `auto` behaves as such. */
  mode: Mode;
  sandboxReady: boolean;
  signal: AbortSignal;
}

export type Verdict = { kind: 'allow'; by: string } | Refusal | Doubt;

export interface Refusal {
  kind: 'refuse';
  by: string;
  /** Written for the model. */
  reason: string;
}

/** The user decides. */
export interface Doubt {
  kind: 'ask';
  title: string;
  detail?: string;
  /** The rules that would together allow it. With none, only yolo does. */
  rules: string[];
  /** The rule spells out the whole command, so it needs no other. It is named for a headless run, never offered as "always". */
  onlyOnce?: boolean;
}

export const allow = (by: string): Verdict => ({ kind: 'allow', by });

export const allowedBy = (rule: ListedRule): Verdict => allow(`rule ${rule.text}`);

export const deniedBy = (rule: ListedRule): Refusal => ({
  kind: 'refuse',
  by: `rule ${rule.text}`,
  reason: `The user's rule ${rule.text} denies this. Do not look for another way to do it.`,
});

export const askedBy = (rule: ListedRule, title: string): Doubt => ({
  kind: 'ask',
  title,
  detail: `The rule ${rule.text} says to ask.`,
  rules: [],
});

export const notInPlan = (why: string): Refusal => ({
  kind: 'refuse',
  by: 'mode plan',
  reason: `Plan mode allows only reading, and ${why}. Go on reading, then propose a plan.`,
});

/** A refusal wins, then doubts, which become one question. */
export function strictest(verdicts: Verdict[]): Verdict {
  const refusal = verdicts.find((verdict) => verdict.kind === 'refuse');
  if (refusal) return refusal;
  const distinct = (texts: (string | undefined)[]) => [...new Set(texts)].filter((text) => text !== undefined);
  const doubts = verdicts.filter((verdict) => verdict.kind === 'ask');
  if (!doubts[0]) {
    return allow(
      distinct(verdicts.map((each) => (each.kind === 'allow' ? each.by : undefined))).join(', ') || 'no effects',
    );
  }
  const whole = doubts.find((doubt) => doubt.onlyOnce);
  const rules = whole?.rules ?? distinct(doubts.flatMap((doubt) => doubt.rules));
  return {
    kind: 'ask',
    title: doubts[0].title,
    detail: distinct(doubts.map((doubt) => doubt.detail)).join('\n') || undefined,
    rules: doubts.every((doubt) => doubt.rules.length > 0) ? rules : [],
    onlyOnce: whole !== undefined,
  };
}
