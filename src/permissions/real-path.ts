import { readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';

/** Linux gives up at the same number. */
const MOST_LINKS = 40;

/** Like `resolve`, but keeps `..`, which the system applies only after it has followed the links before it. */
export const under = (folder: string, path: string): string => (isAbsolute(path) ? path : `${folder}/${path}`);

/** Where an absolute path really leads, also when it does not exist yet or ends in a dangling link. */
export function realPath(path: string): string {
  let links = 0;
  const follow = (current: string): string => {
    try {
      return realpathSync.native(current);
    } catch {
      if (dirname(current) === current) return current;
      const parent = follow(dirname(current));
      const child = join(parent, basename(current));
      const target = linkTarget(child);
      return target !== undefined && links++ < MOST_LINKS ? follow(under(parent, target)) : child;
    }
  };
  return follow(path);
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** What deleting a path removes: a link itself, unless a final slash or dot leads through it. */
export const realEntry = (path: string): string =>
  /\/\.{0,2}$/.test(path) ? realPath(path) : join(realPath(dirname(path)), basename(path));
