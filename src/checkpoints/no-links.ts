// Undo reads and writes outside the sandbox, in folders that a sandboxed job can change at any moment. These two keep
// a link that is swapped into a path from leading either of them elsewhere.
import { closeSync, constants, openSync, readlinkSync, realpathSync } from 'node:fs';

/** On Linux an open file has a name that no later rename or link can redirect. Elsewhere there is only its path. */
const nameOf = (fd: number) => (process.platform === 'linux' ? `/proc/self/fd/${fd}` : undefined);

/** Opens a file or folder for `use`, unless any part of its path is a link. Never waits, as on a pipe. */
export function withOpen<T>(path: string, use: (fd: number) => T): T {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const name = nameOf(fd);
    if ((name ? readlinkSync(name) : realpathSync.native(path)) !== path) throw new Error(`${path} is behind a link`);
    return use(fd);
  } finally {
    closeSync(fd);
  }
}

/** Gives `use` a name under which to work in a folder. */
export function withFolder<T>(folder: string, use: (name: string) => T): T {
  return withOpen(folder, (fd) => use(nameOf(fd) ?? folder));
}
