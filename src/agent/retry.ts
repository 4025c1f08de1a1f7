import { setTimeout as sleep } from 'node:timers/promises';
import { ProviderError } from '../core/provider.ts';
import type { Turn } from './turn.ts';

const MOST_ATTEMPTS = 8;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;
const LONGEST_ASKED_WAIT_MS = 10 * 60_000;

/** The one retry loop. The store shows each wait, and an interrupt ends it. */
export async function withRetries<T>(turn: Turn, work: () => Promise<T>): Promise<T> {
  const { store, signal, step, startedAt } = turn;
  for (let attempt = 1; ; attempt++) {
    await turn.limits.checkCost(signal);
    signal.throwIfAborted();
    try {
      return await work();
    } catch (error) {
      if (signal.aborted || !(error instanceof ProviderError) || error.remedy !== 'retry') throw error;
      if (attempt === MOST_ATTEMPTS) throw new Error(`${error.message} Gave up after ${attempt} attempts.`);
      const backoff = Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_WAIT_MS) * (1 - Math.random() / 4);
      const wait = error.retryAfterMs ?? backoff;
      if (wait > LONGEST_ASKED_WAIT_MS) {
        throw new Error(`${error.message} The service asks for a wait of ${Math.ceil(wait / 60_000)} minutes.`);
      }
      const { activity } = store.getState();
      const until = Date.now() + wait;
      store.dispatch({
        type: 'activity',
        activity: { kind: 'retrying', step, turnStartedAt: startedAt, attempt, until, cause: error.message },
      });
      await sleep(wait, undefined, { signal });
      store.dispatch({ type: 'activity', activity });
    }
  }
}
