import { fstatSync, lstatSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { PathState } from '../core/checkpoint.ts';
import { codeOf, messageOf } from '../core/errors.ts';
import { sizeInWords } from '../files/disk.ts';
import { realPath } from '../files/paths.ts';
import type { Copies } from './copies.ts';
import { FILE_LIMIT } from './limits.ts';
import { withOpen } from './no-links.ts';

export const ABSENT: PathState = { kind: 'absent' };

export const unsaved = (why: string, stamp = ''): PathState => ({ kind: 'unsaved', why, stamp });

export function sameState(a: PathState, b: PathState): boolean {
  return a.kind === 'unsaved' && b.kind === 'unsaved' ? a.stamp === b.stamp : isDeepStrictEqual(a, b);
}

export const modeOf = (stats: Stats): number => stats.mode & 0o7777;

/** Differs after any write, since no program can set a file's change time. */
export const stampOf = (stats: Stats): string => `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;

/** False while a further write could fall in the same tick of the disk's clock, and so leave the stamp as it is. */
export function isSettled({ ctimeMs }: Stats): boolean {
  return Math.abs(Date.now() - ctimeMs) > (ctimeMs % 1000 === 0 ? 2000 : 20);
}

/** Undefined if nothing is there. */
export function lstat(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    // One of its folders has become a file, or a link that leads in a circle.
    if (codeOf(error) === 'ENOTDIR' || codeOf(error) === 'ELOOP') return undefined;
    throw error;
  }
}

/** What is at a path now. A file's content is saved on the way. */
export function capture(path: string, copies: Copies): PathState {
  try {
    const stats = lstat(path);
    // What a link among the folders leads to is not at this path.
    return stats && realPath(dirname(path)) === dirname(path) ? stateOf(path, stats, copies) : ABSENT;
  } catch (error) {
    return failed(error);
  }
}

/** As `capture`, for a path whose stats are known. */
export function stateOf(path: string, stats: Stats, copies: Copies): PathState {
  try {
    if (stats.isDirectory()) return { kind: 'folder', mode: modeOf(stats) };
    if (stats.isSymbolicLink()) return { kind: 'link', target: readlinkSync(path) };
    if (!stats.isFile()) return unsaved('a pipe, socket or device');
    if (stats.size > FILE_LIMIT) return unsaved(`over ${sizeInWords(FILE_LIMIT)}`, stampOf(stats));
    return { kind: 'file', hash: copies.add(readSmallFile(path)), mode: modeOf(stats) };
  } catch (error) {
    return failed(error, stampOf(stats));
  }
}

export function readSmallFile(path: string): Buffer {
  return withOpen(path, (fd) => {
    const stats = fstatSync(fd);
    if (!stats.isFile() || stats.size > FILE_LIMIT) throw new Error('not a small file');
    return readFileSync(fd);
  });
}

export const NO_ROOM = 'the workspace is too large';
const NO_COPY = 'no copy could be made';

export const failed = (error: unknown, stamp?: string): PathState =>
  unsaved(`${NO_COPY}: ${codeOf(error) ?? messageOf(error)}`, stamp);

/** Whether a reason for having no copy is one that the user should hear before anything is lost. */
export const isUnexpected = (why: string): boolean => why === NO_ROOM || why.startsWith(NO_COPY);
