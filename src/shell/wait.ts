import type { Run } from './run.ts';

/** The longest that the model may wait in one call. */
export const MAX_SECONDS = 3600;

/** `finished` is the command, whose descendants may live on; `prompt` is something for the model. */
export type Waited = 'finished' | 'prompt' | 'time' | 'interrupted';

export interface WaitOptions {
  signal: AbortSignal;
  /** Time that the command spends with the user does not count. */
  seconds: number;
  isFinished(): boolean;
  /** Whether it is up to the user to type. */
  isUsersTurn(): boolean;
  /** Whether the model should hear from it now, as of a prompt. */
  isModelsTurn(): boolean;
  onChange(): void;
}

/** Waits for the first reason to go back to the model. */
export function waitFor(run: Run, options: WaitOptions): Promise<Waited> {
  const { signal } = options;
  let remaining = options.seconds * 1000;
  let clock: { timer: NodeJS.Timeout; since: number } | undefined;

  return new Promise((resolve) => {
    const settle = (reason: Waited) => {
      clearTimeout(clock?.timer);
      run.attended--;
      run.off('change', check);
      signal.removeEventListener('abort', check);
      resolve(reason);
    };
    const check = () => {
      if (signal.aborted) return settle('interrupted');
      if (run.finalView) return settle('finished');
      options.onChange();
      if (options.isUsersTurn()) {
        clearTimeout(clock?.timer);
        if (clock) remaining -= performance.now() - clock.since;
        clock = undefined;
      } else if (options.isFinished()) settle('finished');
      else if (options.isModelsTurn()) settle('prompt');
      else if (!clock && remaining < Infinity) {
        clock = { timer: setTimeout(() => settle('time'), remaining), since: performance.now() };
      }
    };
    run.attended++;
    run.on('change', check);
    signal.addEventListener('abort', check);
    check();
  });
}
