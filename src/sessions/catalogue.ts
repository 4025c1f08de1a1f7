import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Paths, shortHash } from '../config/paths.ts';
import { UsageError } from '../core/errors.ts';
import { parseHeader } from './format.ts';

const EXTENSION = '.jsonl';
const LONGEST_HEADER = 8192;

interface Saved {
  id: string;
  file: string;
  changedAt: number;
}

const rootOf = (paths: Paths) => join(paths.state, 'sessions');

/** Each launch folder has a folder of its own, so that listing one never reads the others. */
const folderOf = (paths: Paths) => join(rootOf(paths), shortHash(paths.cwd));

export const fileFor = (paths: Paths, id: string): string => join(folderOf(paths), id + EXTENSION);

const namesIn = (folder: string) => (existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : []);

function savedIn(folder: string, idPrefix = ''): Saved[] {
  return namesIn(folder)
    .filter((name) => name.startsWith(idPrefix) && name.endsWith(EXTENSION))
    .flatMap((name) => {
      const file = join(folder, name);
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats?.isFile() && stats.size > 0
        ? { id: name.slice(0, -EXTENSION.length), file, changedAt: stats.mtimeMs }
        : [];
    });
}

/** The launch folder's conversations, newest first. */
export const listSaved = (paths: Paths): Saved[] => savedIn(folderOf(paths)).sort((a, b) => b.changedAt - a.changedAt);

/** Finds a conversation of any folder by its id, or by the start of it. */
export function findSaved(paths: Paths, id: string): Saved {
  const root = rootOf(paths);
  const [found, another] = namesIn(root).flatMap((name) => savedIn(join(root, name), id.toLowerCase()));
  if (!found) throw new UsageError(`There is no conversation ${id}. Run coding-agent -r to pick from a list.`);
  if (another) throw new UsageError(`Several conversations start with ${id}. Give more of the id.`);
  return found;
}

/** One damaged file must not spoil the list. */
export function titleOf({ file }: Saved): string {
  try {
    return String(parseHeader(startOf(file))?.title ?? '(damaged)');
  } catch {
    return '(cannot be read)';
  }
}

function startOf(file: string): Buffer {
  const start = Buffer.allocUnsafe(LONGEST_HEADER);
  const descriptor = openSync(file, 'r');
  try {
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}
