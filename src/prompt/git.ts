import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

export interface GitState {
  /** Or the start of the commit, when no branch is checked out. */
  branch: string;
  /** An operation that is under way. */
  unfinished?: string;
}

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
};

/** Read from git's own files: running git costs a step's whole budget, and a stranger's repository can make it run anything. */
export function readGitState(workspace: string): GitState | undefined {
  const read = (file: string) => (statSync(file).isFile() ? readFileSync(file, 'utf8') : '');
  const dotGit = join(workspace, '.git');
  if (!existsSync(dotGit)) return undefined;
  try {
    const folder = resolve(workspace, read(dotGit).match(/^gitdir: (.*)/)?.[1] ?? '.git');
    const [, branch, commit] =
      read(join(folder, 'HEAD')).match(/^(?:ref: refs\/heads\/(\S{1,200})|([\da-f]{8}))/) ?? [];
    const unfinished = Object.entries(OPERATIONS).find(([name]) => existsSync(join(folder, name)))?.[1];
    return { branch: branch ?? commit ?? 'unknown', unfinished };
  } catch {
    return undefined;
  }
}
