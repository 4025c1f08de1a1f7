import { EventEmitter } from 'node:events';
import { type IPty, spawn } from 'node-pty';
import { onCleanup } from './cleanup.ts';
import { Screen } from './screen.ts';

export const keys = {
  enter: '\r',
  shiftEnter: '\x1b[13;2u',
  escape: '\x1b',
  tab: '\t',
  shiftTab: '\x1b[Z',
  backspace: '\x7f',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  pageUp: '\x1b[5~',
  pageDown: '\x1b[6~',
  ctrl: (letter: string) => String.fromCharCode(letter.charCodeAt(0) & 0x1f),
};

export interface TerminalOptions {
  cwd?: string;
  /** The program's whole environment. */
  env?: Record<string, string | undefined>;
  columns?: number;
  rows?: number;
}

type Condition = string | RegExp | ((text: string) => unknown);

/** A program running in a real pseudo-terminal. It is ended with the test. */
export class Terminal extends Screen {
  readonly pid: number;
  /** Settles once the program has ended and all of its output is drawn. `signal` is 0 when there was none. */
  readonly exited: Promise<{ code: number; signal: number }>;
  /** Everything that the program has written, escape codes included. */
  raw = '';
  #pty: IPty;
  #running = true;
  #changes = new EventEmitter();

  constructor(command: string, args: string[], { cwd, env, columns = 120, rows = 36 }: TerminalOptions = {}) {
    super(columns, rows);
    const name = env?.TERM ?? 'xterm-256color';
    const defined = Object.entries(env ?? { PATH: process.env.PATH }).filter(([, value]) => value !== undefined);
    this.#pty = spawn(command, args, { cwd, env: Object.fromEntries(defined), name, cols: columns, rows });
    this.pid = this.#pty.pid;
    this.#pty.onData((output) => {
      this.raw += output;
      this.emulator.write(output, () => this.#changes.emit('change'));
    });
    this.emulator.onData((answer) => this.type(answer));
    this.exited = new Promise((resolve) =>
      this.#pty.onExit(async ({ exitCode, signal = 0 }) => {
        this.#running = false;
        await this.draw('');
        resolve({ code: exitCode, signal });
        this.#changes.emit('end');
      }),
    );
    onCleanup(() => this.close());
  }

  /** Sends the text in one write, so a program may take it for a paste. See `submit`. */
  type(text: string) {
    if (this.#running) this.#pty.write(text);
  }

  /** Types one short line, waits until it is drawn, and presses Enter. */
  async submit(line: string) {
    const count = (text: string) => text.split(line.slice(-20).trim()).length;
    const before = count(this.text());
    this.type(line);
    await this.waitFor((text) => count(text) > before);
    this.type(keys.enter);
  }

  /** Pastes as terminals do: line ends become CR, and the text is bracketed if the program asked for that. */
  paste(text: string) {
    const pasted = text.replace(/\r?\n/g, '\r');
    this.type(this.emulator.modes.bracketedPasteMode ? `\x1b[200~${pasted}\x1b[201~` : pasted);
  }

  resize(columns: number, rows: number) {
    this.emulator.resize(columns, rows);
    this.#pty.resize(columns, rows);
  }

  kill(signal: NodeJS.Signals) {
    if (this.#running) this.#pty.kill(signal);
  }

  /** Resolves with the screen's text once the condition holds. Fails, showing the screen, if it never can. */
  waitFor(condition: Condition, timeoutMs = 20_000): Promise<string> {
    const holds = (text: string) => {
      if (typeof condition === 'function') return condition(text);
      return typeof condition === 'string' ? text.includes(condition) : text.search(condition) >= 0;
    };
    // Made here so that its stack names the caller.
    const failure = new Error();
    return new Promise((resolve, reject) => {
      const check = (reasonToGiveUp?: string) => {
        const text = this.text();
        // A frame may arrive in pieces, and a real terminal shows none of it until its end.
        if (!this.emulator.modes.synchronizedOutputMode && holds(text)) resolve(text);
        else if (!reasonToGiveUp) return;
        else
          reject(
            Object.assign(failure, { message: `${reasonToGiveUp} waiting for ${condition}. The screen:\n${text}` }),
          );
        clearTimeout(timeout);
        clearInterval(poll);
        this.#changes.off('change', check).off('end', onEnd);
      };
      const onEnd = () => check('The program ended while');
      const timeout = setTimeout(check, timeoutMs, 'Timed out');
      // A condition may also look beyond the screen, at a file or a server.
      const poll = setInterval(check, 25);
      this.#changes.on('change', check).on('end', onEnd);
      if (this.#running) check();
      else this.exited.then(onEnd);
    });
  }

  /** Hangs up, as closing the window does, and kills a program that stays. */
  async close() {
    this.kill('SIGHUP');
    const lastResort = setTimeout(() => this.kill('SIGKILL'), 2000);
    await this.exited;
    clearTimeout(lastResort);
  }
}
