import type { Mode } from '../core/permission.ts';
import type { Ask } from '../core/question.ts';
import { lastReplyOf } from '../store/selectors.ts';
import type { Store } from '../store/store.ts';

const CHOICES = [
  { key: 'y', label: 'carry it out' },
  { key: 's', label: 'step by step, asking first' },
  { key: 'n', label: 'keep planning' },
];

/** Ends a turn in plan mode. Resolves to what the model is told, or to nothing if the turn is over. */
export async function proposePlan(
  store: Store,
  ask: Ask,
  setMode: (mode: Mode) => void,
  signal: AbortSignal,
): Promise<string | undefined> {
  const view = { kind: 'text', text: lastReplyOf(store.getState().history), markdown: true } as const;
  const { key, reason } = await ask({ kind: 'plan', title: 'Accept this plan?', view, choices: CHOICES }, signal);
  if (key === 'n') return reason && `The user sent the plan back: ${reason}`;
  setMode(key === 'y' ? 'auto' : 'ask');
  return 'The user accepted the plan. Carry it out now.';
}
