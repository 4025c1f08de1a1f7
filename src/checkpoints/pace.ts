import { setImmediate } from 'node:timers/promises';

/** The longest that undo's work keeps the screen and the model's stream waiting. */
export const SLICE_MS = 4;

/** Gives a function for long work to await at each step. It lets the event loop run whenever a slice is used up. */
export function pacer(signal?: AbortSignal): () => Promise<void> {
  let resumedAt = performance.now();
  return async () => {
    if (performance.now() - resumedAt < SLICE_MS) return;
    await setImmediate(undefined, { signal });
    resumedAt = performance.now();
  };
}
