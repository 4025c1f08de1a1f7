import { setTimeout as sleep } from 'node:timers/promises';
import type { Delta } from '../core/provider.ts';

/** About one frame, so the words reach the screen as soon as they would have. */
const REST_MS = 40;
/** Words that come this long after the reader was ready were waited for: nothing more has arrived. */
const WAITED_MS = 2;
/** A reply that is over within this many waits is read with no rest at all. */
const FIRST_WAITS = 20;

/**
 * Waking up for each few characters costs more than reading them, so a trickle of words is read a frame's worth at a
 * time. Calls are read at once, since the next step waits for their end.
 */
export function createPace(signal: AbortSignal) {
  let readyAt = 0;
  let waits = 0;
  let isDue = false;
  return {
    /** Call it before the delta is handled. */
    note({ type }: Delta) {
      isDue =
        (type === 'text' || type === 'thinking') && performance.now() - readyAt >= WAITED_MS && ++waits > FIRST_WAITS;
    },
    /** Call it after each event. Resolves to whether it rested. */
    async restIfDue(): Promise<boolean> {
      const rests = isDue;
      if (rests) await sleep(REST_MS, undefined, { signal });
      isDue = false;
      readyAt = performance.now();
      return rests;
    },
  };
}
