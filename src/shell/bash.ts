import { appendFileSync, readFileSync } from 'node:fs';
import type { Snapshot } from './carried.ts';
import type { Family } from './family.ts';
import type { Keeper, Listener } from './keeper.ts';
import { watchNewPids } from './new-pids.ts';
import type { Pty } from './pty.ts';
import { scriptText, snapshotsIn } from './script.ts';

/** A fresh bash that has a terminal to itself, for one command. */
export class Bash {
  readonly pty: Pty;
  readonly family: Family;
  /** Until then, what bash waits for is our Enter. */
  hasStarted = false;
  private isClosed = false;
  private haveNewPidsEnded = () => false;
  /** Whether we have typed into the terminal or changed it. No later command may meet what is left of that. */
  private isTouched = false;

  /** `onFree` is called after the command, if the terminal may serve another. */
  constructor(
    private keeper: Keeper,
    private onFree: () => void,
  ) {
    const { pty } = keeper;
    const touch = (change: () => void): undefined => {
      if (this.isClosed) return;
      this.isTouched = true;
      change();
    };
    this.family = keeper.family;
    this.pty = {
      ...pty,
      write: (keys) => touch(() => pty.write(keys)),
      resize: (size) => touch(() => pty.resize(size)),
      stopTranslating: () => touch(pty.stopTranslating),
    };
  }

  /** `setup` is bash that restores what earlier commands left. It runs inside the sandbox, never before it. */
  run(setup: string, command: string, listener: Listener): void {
    const { keeper } = this;
    appendFileSync(keeper.file, scriptText(keeper.mark, setup, command));
    this.family.begin();
    if (keeper.startsOnlyBash) this.haveNewPidsEnded = watchNewPids(keeper.pty.pid);
    keeper.isWaiting = false;
    keeper.listener = {
      ...listener,
      // The terminal echoes the Enter that starts the command.
      onText: (text) => {
        listener.onText(this.hasStarted ? text : text.replace('\r\n', ''));
        this.hasStarted ||= text.includes('\r\n');
      },
    };
    keeper.pty.pressEnter();
  }

  /** The shell's state before and after the command, unless bash died too soon to say. */
  snapshots(): [Snapshot, Snapshot] | undefined {
    try {
      return snapshotsIn(readFileSync(this.keeper.file, 'utf8'));
    } catch {
      return undefined; // The command removed the folder.
    }
  }

  /** Call it after the status, which a living keeper gives only once bash has ended. */
  hasLeftProcesses(): boolean {
    return !(this.keeper.lives && this.haveNewPidsEnded()) && this.family.isAlive();
  }

  /** Ends every process of the command. */
  async stop(): Promise<void> {
    await this.family.stop();
    // The keeper goes last, as that hangs up on the rest. It may have started bash only just now.
    this.keeper.kill();
    await this.family.stop();
  }

  /** Delivers the last of the output, and gives up the terminal. Call it when no process of the command is left. */
  close(): void {
    this.pty.catchUp();
    this.isClosed = true;
    this.keeper.listener = undefined;
    if (this.isTouched || !this.keeper.lives) this.keeper.close();
    else this.onFree();
  }
}
