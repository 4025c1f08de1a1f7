import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf } from '../core/errors.ts';
import { realPath } from './paths.ts';

/** The largest file that is held in memory whole, as an edit needs. */
export const WHOLE_FILE_LIMIT = 64 * 2 ** 20;

/** Undefined if nothing is there. Throws for all but a regular file, since opening a pipe or a device can hang. */
export function statFile(path: string): fs.Stats | undefined {
  let stats: fs.Stats;
  try {
    stats = fs.statSync(path);
  } catch (error) {
    // `throwIfNoEntry: false` would also hide that a file stands where a folder should.
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
  if (stats.isFile()) return stats;
  throw new Error(`${path} is ${stats.isDirectory() ? 'a folder' : 'a pipe, socket or device'}, not a file.`);
}

/** The bytes of a file that is about to be changed, or undefined if there is none. Throws if it cannot be changed. */
export function readForChange(path: string): Buffer | undefined {
  const stats = statFile(path);
  if (!stats) return undefined;
  if (!(stats.mode & 0o222)) throw new Error(`${path} is read-only.`);
  if (stats.size > WHOLE_FILE_LIMIT) {
    throw new Error(`${path} is over ${sizeInWords(WHOLE_FILE_LIMIT)}. Change it with a command.`);
  }
  fs.accessSync(path, fs.constants.W_OK);
  return fs.readFileSync(path);
}

/** Writes all of `bytes` or none, through any links, and keeps the file's mode and owner. */
export function saveFile(path: string, bytes: Buffer): void {
  const target = realPath(path);
  const stats = statFile(target);
  if (stats && stats.nlink > 1) {
    overwrite(target, bytes);
    return;
  }
  if (!stats) fs.mkdirSync(dirname(target), { recursive: true });
  try {
    replacePath(target, (draft) => {
      fs.writeFileSync(draft, bytes, { flag: 'wx', mode: stats?.mode, flush: stats !== undefined });
      if (!stats) return;
      fs.chownSync(draft, stats.uid, stats.gid);
      fs.chmodSync(draft, stats.mode);
    });
  } catch (error) {
    // The folder is read-only, the file is someone else's, or it is a mount point.
    if (!stats || !['EACCES', 'EPERM', 'EROFS', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
    overwrite(target, bytes);
  }
}

/** Saves one of the agent's own files, whole or not at all, for the user's eyes only. */
export function savePrivateFile(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  replacePath(realPath(path), (draft) => fs.writeFileSync(draft, text, { flag: 'wx', mode: 0o600, flush: true }));
}

/** Has `create` make a draft beside `path`, which then takes its place in one step. A link at `path` is not followed. */
export function replacePath(path: string, create: (draft: string) => void): void {
  const draft = join(dirname(path), `.coding-agent-${randomUUID()}`);
  try {
    create(draft);
    fs.renameSync(draft, path);
  } catch (error) {
    fs.rmSync(draft, { force: true });
    throw error;
  }
}

/** For a file that a rename would part from its other names or its owner. */
function overwrite(path: string, bytes: Buffer): void {
  const write = (content: Buffer) => {
    fs.writeFileSync(path, content, { flag: 'r+' });
    fs.truncateSync(path, content.length);
  };
  const before = fs.readFileSync(path);
  try {
    write(bytes);
  } catch (error) {
    // The old bytes still own their space on the disk, so they fit even when it is full.
    write(before);
    throw error;
  }
}

export function sizeInWords(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${['bytes', 'KB', 'MB', 'GB'][power]}`;
}
