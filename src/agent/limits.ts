import type { Ask } from '../core/question.ts';
import { plural } from '../core/text.ts';
import type { Store } from '../store/store.ts';

/** A limit paused the turn, and the answer was to stop. The message says which limit. */
export class Stopped extends Error {}

/** One turn's budget, which its subagents share. Once a check has rejected with `Stopped`, all do until the next turn. */
export interface Limits {
  startTurn(): void;
  /** Counts a step, first asking whether to go on if the steps or the money are used up. */
  takeStep(signal: AbortSignal): Promise<void>;
  /** Comes before every request, since summaries and retries cost money too. */
  checkCost(signal: AbortSignal): Promise<void>;
  /** Asks whether to go on. */
  pause(reason: string, signal: AbortSignal): Promise<void>;
}

const CHOICES = [
  { key: 'y', label: 'continue' },
  { key: 'n', label: 'stop here' },
];

export function createLimits(store: Store, ask: Ask, { maxSteps, maxCost }: { maxSteps: number; maxCost: number }) {
  let spentBefore = store.getState().spent;
  let stepsLeft = maxSteps;
  let costAllowed = maxCost;
  let checks = Promise.resolve();
  let toldOfPrice = false;

  /** Checks run one at a time, so that a question holds up every subagent, and is asked once. */
  function inOrder(signal: AbortSignal, check: () => Promise<void>): Promise<void> {
    signal.throwIfAborted();
    checks = checks.then(check);
    return checks;
  }

  async function askToGoOn(reason: string, signal: AbortSignal, flag?: string): Promise<void> {
    const { key } = await ask({ kind: 'limit', title: 'Go on?', detail: reason, choices: CHOICES, flag }, signal);
    if (key === 'n') throw new Stopped(reason);
  }

  async function countStep(signal: AbortSignal): Promise<void> {
    if (stepsLeft === 0) {
      await askToGoOn(`This turn has reached its limit of ${plural(maxSteps, 'step')}.`, signal, '--max-steps');
      stepsLeft = maxSteps;
    }
    stepsLeft--;
  }

  async function countCost(signal: AbortSignal): Promise<void> {
    const { spent } = store.getState();
    if (spent.unpriced > spentBefore.unpriced && !toldOfPrice) {
      toldOfPrice = true;
      store.notify('info', "This model's price is unknown, so --max-cost cannot apply.");
    }
    const cost = spent.costUsd - spentBefore.costUsd;
    if (cost < costAllowed) return;
    await askToGoOn(`This turn has cost $${cost.toFixed(2)}, and its limit is $${maxCost}.`, signal, '--max-cost');
    costAllowed = cost + maxCost;
  }

  return {
    startTurn() {
      spentBefore = store.getState().spent;
      stepsLeft = maxSteps;
      costAllowed = maxCost;
      checks = Promise.resolve();
    },
    takeStep: (signal) => inOrder(signal, () => countStep(signal).then(() => countCost(signal))),
    checkCost: (signal) => inOrder(signal, () => countCost(signal)),
    pause: (reason, signal) => inOrder(signal, () => askToGoOn(reason, signal)),
  } satisfies Limits;
}
