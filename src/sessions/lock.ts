import { readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { codeOf } from '../core/errors.ts';

/**
 * Claims a conversation for this process. The lock is a link that names its owner, so it is made in one step, and
 * is free the moment that its owner dies: a lock that expires by age would hold up a resume after a crash.
 * Returns the way to release it, or nothing if a live agent has it. Throws if the folder cannot be written.
 */
export function lock(file: string): (() => void) | undefined {
  const link = `${file}.lock`;
  const release = () => rmSync(link, { force: true });
  try {
    symlinkSync(String(process.pid), link);
    return release;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    if (isAlive(Number(readlinkSync(link)))) return undefined;
    release();
    return lock(file);
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
