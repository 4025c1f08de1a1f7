import { spawnSync } from 'node:child_process';

/** A zombie, which a container's first process may never collect, counts as dead. */
export function isAlive(pid: number) {
  const { stdout, error } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout);
}
