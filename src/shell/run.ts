import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveTerminal, TerminalView } from '../core/view.ts';
import type { Bash } from './bash.ts';
import type { Snapshot } from './carried.ts';
import { Frames } from './frames.ts';
import { Keyboard } from './keyboard.ts';
import { portsOf } from './listening.ts';
import { Output, type OutputOptions } from './output.ts';
import { type Pty, SIZE, type Size } from './pty.ts';
import { findPrompt, type Prompt } from './waiting.ts';

/** How long a command must be silent before we ask what it waits for. */
const SILENCE_MS = 100;
/** How long a program that listens to the keyboard gets to print its first prompt. */
const START_MS = 350;
/** How often its processes are looked at, while a call waits for it and while none does. */
const LOOK_MS = { attended: 100, alone: 350 };
/** Reading the terminal's modes starts a program, so most looks leave alone what is known already. */
const THOROUGH_EVERY = 8;
/** What outlives a command by no more than this, such as the reader in `>(...)`, is no job. */
const STRAGGLER_MS = 30;
/** This many characters between two looks is a flood. */
const FLOOD = 100_000;

export interface RunOptions extends OutputOptions {
  id: number;
  bash: Bash;
  setup: string;
  command: string;
  /** Gets what the shell's state was before and after the command. */
  onState(snapshots: [Snapshot, Snapshot]): void;
  /** Gets each line that the user types at a password prompt, before the command does. */
  onSecret(secret: string): void;
}

/** One command in a terminal of its own, from its start until its last descendant ends. Emits `change`. */
export class Run extends EventEmitter {
  readonly startedAt = Date.now();
  readonly output: Output;
  readonly keyboard: Keyboard;
  /** The command's exit status. Its descendants may live on. */
  status: number | undefined;
  /** Set once nothing is left. */
  finalView: TerminalView | undefined;
  waitingFor: Prompt | undefined;
  /** It keeps painting the screen and takes single keys, as a game does, so it may never go silent. */
  isInteractive = false;
  /** Where it listens. Looked for while a call waits for a job, until there is one. */
  ports: number[] = [];
  /** For how many looks in a row none of its processes was at work. */
  idleLooks = 0;
  isJob = false;
  /** Whether the user has the keyboard. */
  held = false;
  /** How many calls wait for it. */
  attended = 0;
  /** Grows with each piece of output or input, so that a new prompt can be told from an old one. */
  activity = 0;
  private readonly pty: Pty;
  private readonly frames: Frames;
  private activeAt = performance.now();
  private sinceLook = 0;
  private wasFlooding = false;
  private looks = 0;
  private lookTimer: NodeJS.Timeout;
  private stopping: Promise<void> | undefined;
  private ending: Promise<void> | undefined;

  constructor(private options: RunOptions) {
    super();
    const { bash } = options;
    this.pty = bash.pty;
    this.output = new Output(options, (answer) => this.pty.write(answer));
    this.keyboard = new Keyboard(bash.pty, options.onSecret);
    this.frames = new Frames(this.output, () => this.emit('change'));
    bash.run(options.setup, options.command, {
      onText: (text) => this.receive(text),
      onStatus: (status) => void this.finish(status),
    });
    this.lookTimer = setTimeout(() => this.look(), LOOK_MS.attended);
    this.frames.request();
  }

  get isStopped(): boolean {
    return this.stopping !== undefined;
  }

  view(timing?: Pick<LiveTerminal, 'timeoutSeconds' | 'clock'>): TerminalView {
    if (this.finalView) return this.finalView;
    const { lines = [], cursor, fullScreen = false } = this.frames.latest ?? {};
    // A server with keyboard shortcuts looks as if it waited for input.
    const waitingFor = this.waitingFor === 'input' && this.ports.length > 0 ? undefined : this.waitingFor;
    const live = { id: this.options.id, cursor, fullScreen, waitingFor, ...timing };
    return { kind: 'terminal', lines, live };
  }

  findPorts(members = this.options.bash.family.members()): void {
    this.ports = portsOf(members);
  }

  type(keys: string): void {
    this.noteActivity();
    this.keyboard.type(this.output.encodeKeys(keys));
  }

  /** Keys from the user, whose passwords stay out of the output even if the command prints them. */
  typeAsUser(keys: string): void {
    this.keyboard.noteUsersKeys(keys, () => this.output.transcript.openLine());
    this.type(keys);
  }

  /** Gives the user the keyboard at this size, or with none takes it back. */
  hold(size: Size | undefined): void {
    if (this.ending) return;
    this.held = size !== undefined;
    this.pty.resize(size ?? SIZE);
    this.output.resize(size ?? SIZE);
    this.frames.request();
    this.emit('change');
  }

  /** Ends every process of the command, and resolves when they are dead. */
  stop(): Promise<void> {
    if (this.ending) return this.ending;
    this.stopping ??= this.options.bash.stop().then(() => this.end());
    return this.stopping;
  }

  private receive(text: string): void {
    if (!text) return;
    this.output.write(text);
    this.keyboard.noteOutput(text, this.waitingFor === 'password');
    this.sinceLook += text.length;
    if (this.sinceLook > FLOOD && !this.output.bareNewlines && !this.output.fullScreen) {
      this.output.bareNewlines = true;
      this.pty.stopTranslating();
    }
    this.noteActivity();
    this.frames.request(this.wasFlooding || this.sinceLook > FLOOD);
  }

  private noteActivity(): void {
    this.activity++;
    this.activeAt = performance.now();
    // A password prompt stays one while it draws a star for each key.
    if (this.waitingFor === 'input' || !this.keyboard.isMidLine) this.setPrompt(undefined);
  }

  private setPrompt(prompt: Prompt | undefined): void {
    if (prompt === this.waitingFor) return;
    this.waitingFor = prompt;
    this.emit('change');
  }

  private look(): void {
    if (this.stopping) return;
    const startedAt = performance.now();
    const members = this.options.bash.family.members();
    if (this.status !== undefined && members.length === 0) return void this.end();

    const isThorough = ++this.looks % THOROUGH_EVERY === 0;
    const isSilent = this.options.bash.hasStarted && startedAt - this.activeAt >= SILENCE_MS;
    if (isSilent && (isThorough || !this.waitingFor)) {
      const isStarting = this.activity === 0 && startedAt - this.activeAt < START_MS;
      const owesOutput = isStarting || (this.keyboard.awaitsAnswer && !this.output.paints);
      const { activity } = this;
      const prompt = findPrompt(members, this.pty, this.output.transcript.openLine(), owesOutput);
      // It may have printed its question while the agent was busy. Then it was not silent.
      if (prompt) this.pty.catchUp();
      if (this.ending) return;
      if (this.activity === activity) this.setPrompt(prompt);
    }
    if (isThorough && this.output.paints && !this.isInteractive) {
      this.isInteractive = !this.pty.modes().lines;
      this.emit('change');
    }
    this.idleLooks = members.some(({ state }) => state === 'R' || state === 'D') ? 0 : this.idleLooks + 1;
    if (this.isJob && this.attended && this.ports.length === 0) {
      this.findPorts(members);
      this.emit('change');
    }
    this.wasFlooding = this.sinceLook > FLOOD;
    this.sinceLook = 0;
    // Where a look is slow, as with `ps`, there are fewer.
    const pause = this.attended || this.held ? LOOK_MS.attended + 5 * (performance.now() - startedAt) : LOOK_MS.alone;
    this.lookTimer = setTimeout(() => this.look(), Math.min(pause, LOOK_MS.alone));
  }

  private async finish(status: number): Promise<void> {
    if (this.stopping || this.ending || this.status !== undefined) return;
    const snapshots = this.options.bash.snapshots();
    if (snapshots) this.options.onState(snapshots);
    let alive = this.options.bash.hasLeftProcesses();
    if (alive) {
      await sleep(STRAGGLER_MS);
      alive = this.options.bash.hasLeftProcesses();
    }
    if (alive) {
      this.status = status;
      this.emit('change');
    } else await this.end(status);
  }

  private end(status?: number): Promise<void> {
    this.ending ??= (async () => {
      clearTimeout(this.lookTimer);
      this.options.bash.close();
      this.frames.stop();
      this.output.transcript.end();
      const view = await this.output.view();
      this.output.dispose();
      this.status ??= status;
      const summary = this.stopping ? 'stopped' : this.status ? `exit ${this.status}` : undefined;
      this.finalView = { ...view, summary };
      this.frames.latest = this.waitingFor = undefined;
      this.held = false;
      this.emit('change');
    })();
    return this.ending;
  }
}
