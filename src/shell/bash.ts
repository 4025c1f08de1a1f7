import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import type { Snapshot } from './carried.ts';
import type { Entrance } from './confinement.ts';
import { Family, signal } from './family.ts';
import { openPty, type Pty } from './pty.ts';
import { commandLine, scriptText, snapshotsIn, watchForStatus } from './script.ts';

/** Where a command runs: its folder, its environment, and the way into the sandbox if it has one. */
export type Place = Entrance & { cwd: string };

interface Listener {
  onText(text: string): void;
  /** Called again if the keeper is killed later. */
  onStatus(status: number): void;
}

/** A fresh bash in a terminal of its own. It waits to be given one command. */
export class Bash {
  readonly pty: Pty;
  readonly family: Family;
  /** False once it has its command, or has failed without one. */
  isWaiting = true;
  /** Until then, what bash waits for is our Enter. */
  hasStarted = false;
  private listener: Listener | undefined;
  private keeperLives = true;

  /** `mark` is digits that no other has. The script and the snapshots are exchanged in `file`. */
  constructor(
    { cwd, env, prefix }: Place,
    private mark: string,
    readonly file: string,
    private onClose: () => void,
  ) {
    writeFileSync(file, '', { mode: 0o600, flag: 'wx' });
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
        this.keeperLives = false;
        onStatus(status);
      },
    });
    this.family.keeper = this.pty.pid;
  }

  /** `setup` is bash that restores what earlier commands left. It runs inside the sandbox, never before it. */
  run(setup: string, command: string, listener: Listener): void {
    appendFileSync(this.file, scriptText(this.mark, setup, command));
    this.family.begin();
    this.isWaiting = false;
    this.listener = {
      ...listener,
      // The terminal echoes the Enter that starts the command.
      onText: (text) => {
        listener.onText(this.hasStarted ? text : text.replace('\r\n', ''));
        this.hasStarted ||= text.includes('\r\n');
      },
    };
    this.pty.write('\n');
  }

  /** The shell's state before and after the command, unless bash died too soon to say. */
  snapshots(): [Snapshot, Snapshot] | undefined {
    try {
      return snapshotsIn(readFileSync(this.file, 'utf8'));
    } catch {
      return undefined; // The command removed the folder.
    }
  }

  /** Ends every process of the command. */
  async stop(): Promise<void> {
    await this.family.stop();
    // The keeper goes last, as that hangs up on the rest. It may have started bash only just now.
    this.killKeeper();
    await this.family.stop();
  }

  /** Delivers the last of the output, and gives up the terminal. */
  close(): void {
    this.pty.close();
    if (this.isWaiting) signal(-this.pty.pid, 'SIGKILL');
    this.isWaiting = false;
    this.killKeeper();
    rmSync(this.file, { force: true });
    this.onClose();
  }

  private killKeeper(): void {
    if (this.keeperLives) signal(this.pty.pid, 'SIGKILL');
    this.keeperLives = false;
  }
}
