import { existsSync } from 'node:fs';
import { processOf, readProc } from './processes.ts';

/** Beyond this many, a search of all processes is as quick. */
const MOST_PIDS = 32;
/** No machine uses up every pid and comes round again in this time. */
const LONGEST_MS = 100;

/** NaN where the system does not say. */
const lastPid = () => Number.parseInt(readProc('sys/kernel/ns_last_pid'), 10);

/**
 * Linux hands out pids in order, so the few that a quick command used can be tried one by one. The result says whether
 * all that has been started from `session` since this call has ended, given that its bash has.
 * False may also mean that it cannot tell.
 */
export function watchNewPids(session: number): () => boolean {
  const [before, startedAt] = [lastPid(), performance.now()];
  return () => {
    const last = lastPid();
    if (!(last >= before && last - before <= MOST_PIDS)) return false;
    // A parent is tried before its child, and a child that came too late for the list changes the last pid.
    for (let pid = before + 1; pid <= last; pid++) {
      if (!existsSync(`/proc/${pid}`)) continue;
      // No process can join an older session, so one that is in it, under a leader that lives, is a stranger.
      const { leader } = processOf(pid);
      if (leader > before || leader === session || !existsSync(`/proc/${leader}`)) return false;
    }
    return lastPid() === last && performance.now() - startedAt < LONGEST_MS;
  };
}
