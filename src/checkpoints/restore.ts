import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { FileChange } from '../core/checkpoint.ts';
import { codeOf, messageOf } from '../core/errors.ts';
import { replacePath } from '../files/disk.ts';
import type { Copies } from './copies.ts';
import { withFolder, withOpen } from './no-links.ts';
import { pacer } from './pace.ts';
import { ABSENT, capture, lstat, sameState } from './path-state.ts';

/** Takes each path from `before` to `after`. Returns, by path, why any could not be. Folders come first in `steps`. */
export async function restore(steps: FileChange[], copies: Copies): Promise<Map<string, string>> {
  const failures = new Map<string, string>();
  const pause = pacer();
  async function pass(some: FileChange[], act: (step: FileChange) => void) {
    for (const step of some) {
      await pause();
      try {
        if (!failures.has(step.path)) act(step);
      } catch (error) {
        failures.set(step.path, codeOf(error) ?? messageOf(error));
      }
    }
  }
  /** The user may have taken a while over the preview, and gone on working. */
  function expect(path: string, state: FileChange['before']) {
    if (!sameState(capture(path, copies), state)) throw new Error('changed since the preview');
  }

  await pass(steps.filter(needsRemoval).reverse(), (step) => {
    expect(step.path, step.before);
    remove(step);
  });
  await pass(
    steps.filter(({ after }) => after.kind !== 'absent'),
    (step) => {
      expect(step.path, needsRemoval(step) ? ABSENT : step.before);
      create(step, copies);
    },
  );
  // Last, since a folder's own mode may forbid writing in it.
  await pass(steps.toReversed(), ({ path, after }) => {
    if (after.kind === 'folder') setMode(path, after.mode);
  });
  return failures;
}

/** A rename can put a file or a link in the place of another, but cannot swap one with a folder. */
function needsRemoval({ before, after }: FileChange): boolean {
  if (before.kind === 'absent') return false;
  return after.kind === 'absent' || (before.kind === 'folder') !== (after.kind === 'folder');
}

function remove({ path, before, after }: FileChange): void {
  try {
    at(path, before.kind === 'folder' ? fs.rmdirSync : fs.unlinkSync);
  } catch (error) {
    // A new folder stays for as long as it holds something that does.
    if (codeOf(error) !== 'ENOTEMPTY' || after.kind !== 'absent') throw error;
  }
}

function create({ path, after }: FileChange, copies: Copies): void {
  ensureFolder(dirname(path));
  if (after.kind === 'folder') {
    ensureFolder(path);
    setMode(path, after.mode | 0o700);
  } else if (after.kind === 'link') {
    at(path, (name) => replacePath(name, (draft) => fs.symlinkSync(after.target, draft)));
  } else if (after.kind === 'file') {
    const bytes = copies.read(after.hash);
    if (!bytes) throw new Error('its copy is damaged');
    at(path, (name) => replacePath(name, (draft) => writeNew(draft, bytes, after.mode)));
  }
}

function writeNew(path: string, bytes: Buffer, mode: number): void {
  const fd = fs.openSync(path, 'wx', 0o600);
  try {
    fs.writeFileSync(fd, bytes);
    fs.fchmodSync(fd, mode);
  } finally {
    fs.closeSync(fd);
  }
}

function ensureFolder(path: string): void {
  if (lstat(path)) return;
  ensureFolder(dirname(path));
  at(path, fs.mkdirSync);
}

const setMode = (path: string, mode: number) => withOpen(path, (fd) => fs.fchmodSync(fd, mode));

/** Acts on a path, unless one of its folders is a link. A read-only folder is made writable for that long. */
function at(path: string, act: (name: string) => void): void {
  withFolder(dirname(path), (folder) => {
    const { mode } = fs.statSync(folder);
    const readOnly = !(mode & 0o200);
    if (readOnly) fs.chmodSync(folder, mode | 0o200);
    try {
      act(join(folder, basename(path)));
    } finally {
      if (readOnly) fs.chmodSync(folder, mode);
    }
  });
}
