import { constants } from 'node:os';
import type { Agent } from '../src/agent/handle.ts';
import type { Conversation, Ui } from '../src/core/command.ts';
import { App } from './App.tsx';
import { titleCodes } from './screen/attention.ts';
import { inputRouter } from './screen/keys.ts';
import { createScreen } from './screen/screen.ts';
import { attempt } from './screen/submit.ts';
import { uiOf } from './screen/ui.ts';
import { createDisplay } from './terminal/display.ts';
import { readInput } from './terminal/input.ts';

interface Options {
  agent: Agent;
  open(conversation: Conversation): Promise<Agent>;
  historyFile: string;
  /** Called after the first frame. The message of anything that it throws is shown as an error. */
  onReady(ui: Ui): Promise<void>;
}

const ENDING_SIGNALS = ['SIGTERM', 'SIGHUP', 'SIGINT', 'SIGQUIT'] as const;

/**
 * Shows the agent until the user quits, and resolves with the agent then shown. A signal or a lost terminal
 * ends it in the same way, with `process.exitCode` set. After a crash it closes the agent and rejects.
 * Either way, the terminal is restored first.
 */
export async function runScreen({ agent, open, historyFile, onReady }: Options): Promise<Agent> {
  const cleanups: (() => void)[] = [];
  let failure: { error: unknown } | undefined;
  let isOver = false;
  let isAway = false;
  const { promise: finished, resolve: finish } = Promise.withResolvers<void>();

  function quit() {
    isOver = true;
    finish();
  }

  function fail(error: unknown) {
    failure ??= { error };
    quit();
  }

  function endBy(signal: (typeof ENDING_SIGNALS)[number]) {
    // Ctrl+C in the user's editor signals the whole foreground group.
    if (isAway && (signal === 'SIGINT' || signal === 'SIGQUIT')) return;
    process.exitCode = 128 + constants.signals[signal];
    quit();
  }

  function redraw() {
    if (isAway || isOver) return;
    display.draw();
    display.write(titleCodes(screen.getState().conversation));
  }

  async function away<T>(task: () => Promise<T>): Promise<T> {
    isAway = true;
    display.release();
    try {
      return await task();
    } finally {
      isAway = false;
      redraw();
    }
  }

  function suspend() {
    void away(async () => {
      // To the whole group, as the terminal's own signal would go, so that a launcher such as npx stops too.
      process.kill(0, 'SIGTSTP');
      // A stopped program hears of no resize. This makes Node ask for the size again.
      process.kill(process.pid, 'SIGWINCH');
    });
  }

  function listen(emitter: NodeJS.EventEmitter, event: string, listener: (value: unknown) => void) {
    emitter.on(event, listener);
    cleanups.push(() => emitter.off(event, listener));
  }

  const display = createDisplay((size) => <App screen={screen} size={size} />, fail);
  const host = { open, historyFile, quit, redraw, away, suspend, write: display.write };
  const { screen, stop } = createScreen(agent, host);
  const route = inputRouter(screen);

  for (const signal of ENDING_SIGNALS) listen(process, signal, () => endBy(signal));
  // These two stay, because a terminal that is gone also fails every later write.
  process.stdin.on('error', () => endBy('SIGHUP'));
  process.stdout.on('error', () => endBy('SIGHUP'));
  listen(process.stdin, 'end', () => endBy('SIGHUP'));
  listen(process, 'uncaughtException', fail);
  listen(process, 'unhandledRejection', fail);
  listen(process, 'exit', display.release);
  // Not stdout's resize event, which misses a window that shrank and grew back, losing its text.
  listen(process, 'SIGWINCH', redraw);
  cleanups.push(
    stop,
    readInput(process.stdin, (event, bytes) => isOver || route(event, bytes)),
    screen.subscribe(({ held, solo }) =>
      display.withoutModes(held === undefined ? (solo ? ['mouse'] : []) : ['mouse', 'modifiers']),
    ),
  );

  try {
    redraw();
    void attempt(screen, () => onReady(uiOf(screen)));
    await finished;
  } finally {
    display.release();
    for (const cleanup of cleanups) cleanup();
  }
  const shown = screen.getState().agent;
  if (!failure) return shown;
  await shown.close();
  throw failure.error;
}
