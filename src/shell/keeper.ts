import { rmSync, unlinkSync, writeFileSync } from 'node:fs';
import type { Entrance } from './confinement.ts';
import { Family, signal } from './family.ts';
import { processOf } from './processes.ts';
import { openPty, type Pty } from './pty.ts';
import { commandLine, watchForStatus } from './script.ts';

/** Where a command runs: its folder, its environment, and the way into the sandbox if it has one. */
export type Place = Entrance & { cwd: string };

export interface Listener {
  onText(text: string): void;
  /** Called again if the keeper is killed later. */
  onStatus(status: number): void;
}

/** A terminal, and the process that leads its session and starts a bash in it. */
export class Keeper {
  readonly pty: Pty;
  readonly family: Family;
  /** Whether bash is all that runs before a command: no sandbox around it, and no start-up file. */
  readonly startsOnlyBash: boolean;
  /** Whether a bash waits in it for a command. */
  isWaiting = true;
  listener: Listener | undefined;
  lives = true;

  /** `mark` is digits that no other has. The script and the snapshots are exchanged in `file`. */
  constructor(
    { cwd, env, prefix }: Place,
    readonly mark: string,
    readonly file: string,
    private onClose: () => void,
  ) {
    this.createFile();
    this.startsOnlyBash = prefix.length === 0 && !env.BASH_ENV;
    this.family = new Family(mark);
    const onStatus = (status: number) => {
      this.isWaiting = false;
      this.listener?.onStatus(status);
    };
    this.pty = openPty(commandLine(file, mark, prefix), {
      cwd,
      env: { ...env, CODING_AGENT_MARK: mark },
      onText: watchForStatus(mark, (text) => this.listener?.onText(text), onStatus),
      onExit: (status) => {
        this.lives = false;
        // With no command to answer for, its pid must leave the watchdog's list before another process gets it.
        if (this.listener) onStatus(status);
        else this.close();
      },
    });
    this.family.keeper = this.pty.pid;
  }

  /**
   * Has it start another bash, once nothing of the last command is left. That spares the agent a fork of itself, which
   * takes longer than a quick command. It closes instead if the command changed the terminal, or if that is unknown.
   */
  renew(onWaiting: () => void, onFailure = () => {}): void {
    const giveUp = () => {
      this.close();
      onFailure();
    };
    const { state, foreground } = processOf(this.pty.pid);
    // It comes to rest a moment after it has announced the status.
    if (this.lives && /[RSD]/.test(state)) return void setTimeout(() => this.renew(onWaiting, onFailure), 1);
    if (!this.lives || state !== 'T' || !foreground) return void giveUp();
    try {
      unlinkSync(this.file);
      this.createFile();
    } catch {
      return void giveUp(); // The command removed the folder.
    }
    this.listener = {
      onText: () => {},
      onStatus: () => {
        if (!this.lives) return giveUp();
        this.listener = undefined;
        this.isWaiting = true;
        onWaiting();
      },
    };
    this.family.begin();
    signal(this.pty.pid, 'SIGCONT');
  }

  /** This hangs up on all that runs in the terminal. */
  kill(): void {
    if (this.lives) signal(this.pty.pid, 'SIGKILL');
    this.lives = false;
  }

  /** Delivers the last of the output, and gives up the terminal. */
  close(): void {
    this.pty.close();
    this.listener = undefined;
    if (this.lives) signal(-this.pty.pid, 'SIGKILL');
    this.isWaiting = false;
    this.kill();
    rmSync(this.file, { force: true });
    this.onClose();
  }

  private createFile(): void {
    writeFileSync(this.file, '', { mode: 0o600, flag: 'wx' });
  }
}
