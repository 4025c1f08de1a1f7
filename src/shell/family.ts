import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Process, type ProcessTable, procTable, psTable } from './processes.ts';

/** Each signal is sent this many milliseconds into a stop. */
const ESCALATION = [
  ['SIGINT', 0],
  ['SIGTERM', 120],
  ['SIGKILL', 240],
] as const;
/** A process stuck in the kernel, or one that belongs to root, is not waited for beyond this. */
const GIVE_UP_MS = 1000;
/** After this long without a look, a pid may have gone to another process. */
const MEMORY_MS = 5000;

/** Every process that one command started: those in its session, those with its mark, and their descendants. */
export class Family {
  /** Known not to be ours, so that a quick command's family is found without reading any other process. */
  private strangers: Set<number>;
  private known = new Set<number>();
  private lookedAt = performance.now();
  /** The session's leader, which is no member. */
  keeper = -1;

  /** Call it before the keeper starts. */
  constructor(
    private mark: string,
    private table: ProcessTable = process.platform === 'linux' ? procTable : psTable,
  ) {
    this.strangers = new Set(table.pids());
  }

  /** Call it as bash or its command starts. However long the wait was, a stranger's pid that is in use now stays one. */
  begin(): void {
    this.known.clear();
    if (performance.now() - this.lookedAt < MEMORY_MS / 2) return;
    this.strangers = new Set(this.table.pids().filter((pid) => this.strangers.has(pid)));
    this.lookedAt = performance.now();
  }

  /** The living members, parents first. */
  members(retries = 3): Process[] {
    if (performance.now() - this.lookedAt > MEMORY_MS) {
      this.strangers.clear();
      this.known.clear();
    }
    this.lookedAt = performance.now();
    const listed = this.table.read(this.strangers).filter(({ pid }) => pid !== this.keeper);
    const all = listed.filter(({ state }) => state !== 'Z');
    const found = new Set(
      all.filter((one) => one.leader === this.keeper || this.known.has(one.pid) || one.isMarked(this.mark)),
    );
    for (const { pid } of found) for (const one of all) if (one.parent === pid) found.add(one);
    for (const one of listed) if (!found.has(one)) this.strangers.add(one.pid);
    this.known = new Set([...found].map(({ pid }) => pid));
    // One that ended between the listing and the reading may have forked first, as a daemon does.
    const mayHaveMissed = found.size === 0 && all.length < listed.length;
    return mayHaveMissed && retries > 0 ? this.members(retries - 1) : [...found];
  }

  isAlive(): boolean {
    return this.members().length > 0;
  }

  /**
   * Ends every member. Each gets the gentlest signal that it does not ignore, so git removes its lock while a program
   * that ignores everything dies at once. What a handler starts in order to clean up is left alone until the next signal.
   */
  async stop(): Promise<void> {
    const startedAt = performance.now();
    let sent = 0;
    for (let elapsed = 0; elapsed < GIVE_UP_MS && this.isAlive(); elapsed = performance.now() - startedAt) {
      const due = ESCALATION.filter(([, after]) => after <= elapsed).length;
      if (due > sent || due === ESCALATION.length) {
        for (const member of this.members()) {
          signal(member.pid, gentlest(member, due - 1));
          signal(member.pid, 'SIGURG'); // Ends the command's own bash after its current program. Others ignore it.
        }
        sent = due;
      }
      await sleep(elapsed < 20 ? 1 : 10);
    }
  }
}

function gentlest({ ignored }: Process, from: number): NodeJS.Signals {
  const heeded = ESCALATION.slice(from).find(([name]) => !(ignored & (1 << (constants.signals[name] - 1))));
  return heeded?.[0] ?? 'SIGKILL';
}

export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended, or belongs to another user.
  }
}
