import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { isInside, type Paths } from '../config/paths.ts';

/** Linux gives up at the same numbers. */
const MOST_LINKS = 40;
const LONGEST_PATH = 4096;

export interface Folders {
  /** Where relative paths start. */
  cwd: string;
  home: string;
}

/** A path as the user or the model gives it, which may start with `~`. */
export function absolutePath(path: string, { cwd, home }: Folders): string {
  return path === '~' || path.startsWith('~/') ? join(home, path.slice(1)) : resolve(cwd, path);
}

/** A path as the user knows it. */
export function shortPath(path: string, { workspace, home }: Paths): string {
  if (isInside(path, workspace)) return relative(workspace, path).replace(/^~/, './~') || '.';
  return isInside(path, home) ? join('~', relative(home, path)) : path;
}

/** Like `resolve`, but keeps `..`, which the system applies only after it has followed the links before it. */
export const under = (folder: string, path: string): string => (isAbsolute(path) ? path : `${folder}/${path}`);

/** Where an absolute path really leads, also when it does not exist yet or ends in a dangling link. */
export function realPath(path: string): string {
  if (path.length > LONGEST_PATH) {
    const tidy = resolve(path);
    return tidy.length > LONGEST_PATH ? tidy : realPath(tidy);
  }
  let links = 0;
  const follow = (current: string): string => {
    // Asking first is many times quicker than catching the error.
    if (existsSync(current)) return existingPath(current);
    if (dirname(current) === current) return current;
    const parent = follow(dirname(current));
    const child = join(parent, basename(current));
    const isLink = statsOf(child)?.isSymbolicLink() && links++ < MOST_LINKS;
    return isLink ? follow(under(parent, readlinkSync(child))) : child;
  };
  return follow(path);
}

function existingPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path); // It has just gone, or is a pipe behind /dev/fd.
  }
}

/** Of the entry itself, not of where it leads. Undefined if it cannot be looked at. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** What deleting a path removes: a link itself, unless a final slash or dot leads through it. */
export const realEntry = (path: string): string =>
  /\/\.{0,2}$/.test(path) ? realPath(path) : join(realPath(dirname(path)), basename(path));

/** Empty if the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
