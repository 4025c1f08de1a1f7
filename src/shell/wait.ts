import type { LiveTerminal } from '../core/view.ts';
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
  onChange(clock: LiveTerminal['clock']): void;
}

/** Waits for the first reason to go back to the model. */
export function waitFor(run: Run, options: WaitOptions): Promise<Waited> {
  const { signal } = options;
  let usedMs = 0;
  let running: { timer?: NodeJS.Timeout; since: number; startedAt: number } | undefined;

  return new Promise((resolve) => {
    const settle = (reason: Waited) => {
      clearTimeout(running?.timer);
      run.attended--;
      run.off('change', check);
      signal.removeEventListener('abort', check);
      resolve(reason);
    };
    const pause = () => {
      clearTimeout(running?.timer);
      if (running) usedMs += performance.now() - running.startedAt;
      running = undefined;
    };
    const resume = () => {
      const left = options.seconds * 1000 - usedMs;
      running ??= {
        timer: left < Infinity ? setTimeout(() => settle('time'), left) : undefined,
        // The first is for the screen. The second does not jump when the system's time is set.
        since: Date.now(),
        startedAt: performance.now(),
      };
    };
    const check = () => {
      if (signal.aborted) return settle('interrupted');
      if (run.finalView) return settle('finished');
      const isUsersTurn = options.isUsersTurn();
      if (isUsersTurn) pause();
      else resume();
      options.onChange({ usedMs, since: running?.since });
      if (isUsersTurn) return;
      if (options.isFinished()) settle('finished');
      else if (options.isModelsTurn()) settle('prompt');
    };
    run.attended++;
    run.on('change', check);
    signal.addEventListener('abort', check);
    check();
  });
}
