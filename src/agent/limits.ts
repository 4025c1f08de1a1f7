import type { Ask } from '../core/question.ts';
import { plural } from '../core/text.ts';
import type { Store } from '../store/store.ts';

/** One turn's budget, which its subagents share: when one of them is stopped, all are. */
export interface Limits {
  startTurn(): void;
  /** Counts a step, first asking whether to go on if the budget is used up. Resolves to why the turn must stop. */
  takeStep(signal: AbortSignal): Promise<string | undefined>;
  /** Asks whether to go on. After a no, `takeStep` gives this reason. */
  pause(reason: string, signal: AbortSignal, flag?: string): Promise<void>;
}

export function createLimits(store: Store, ask: Ask, budget: { maxSteps: number; maxCost: number }): Limits {
  let steps = 0;
  let spentBefore = 0;
  let stopped: string | undefined;
  let asking: Promise<void> | undefined;
  let warned = false;

  function renew() {
    steps = 0;
    spentBefore = store.getState().spent.costUsd;
    stopped = undefined;
  }

  async function pause(reason: string, signal: AbortSignal, flag?: string) {
    const choices = [
      { key: 'y', label: 'continue' },
      { key: 'n', label: 'stop here' },
    ];
    asking ??= ask({ kind: 'limit', title: 'Go on?', detail: reason, choices, flag }, signal).then((answer) => {
      asking = undefined;
      if (answer.key === 'n') stopped = reason;
      else renew();
    });
    await asking;
  }

  return {
    startTurn: renew,
    pause,
    async takeStep(signal) {
      await asking;
      if (stopped) return stopped;
      const { spent } = store.getState();
      if (spent.unpriced > 0 && !warned) {
        warned = true;
        store.notify('info', "This model's price is unknown, so --max-cost cannot apply.");
      }
      const cost = spent.costUsd - spentBefore;
      if (steps >= budget.maxSteps) {
        await pause(`This turn has reached its limit of ${plural(budget.maxSteps, 'step')}.`, signal, '--max-steps');
      } else if (cost >= budget.maxCost) {
        await pause(
          `This turn has cost $${cost.toFixed(2)}, and its limit is $${budget.maxCost}.`,
          signal,
          '--max-cost',
        );
      }
      steps++;
      return stopped;
    },
  };
}
