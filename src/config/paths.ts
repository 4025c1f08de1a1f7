import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

export type Env = Readonly<Record<string, string | undefined>>;

export interface Paths {
  /** The launch folder. */
  cwd: string;
  /** The launch folder's repository root, else the launch folder. */
  workspace: string;
  home: string;
  /** The user's settings and keys. */
  config: string;
  /** Conversations, snapshots, output and logs. Create what is in it with mode 0700. */
  state: string;
}

export function findPaths(launchFolder: string, env: Env): Paths {
  const cwd = realpathSync(launchFolder);
  const home = env.HOME || homedir();
  // The XDG specification says to ignore a relative path.
  const xdg = (value: string | undefined, fallback: string) =>
    join(value && isAbsolute(value) ? value : join(home, fallback), 'coding-agent');
  return {
    cwd,
    workspace: foldersUpFrom(cwd).find((folder) => existsSync(join(folder, '.git'))) ?? cwd,
    home,
    config: xdg(env.XDG_CONFIG_HOME, '.config'),
    state: xdg(env.XDG_STATE_HOME, '.local/state'),
  };
}

/** The folder, then each parent as far as `top`, or else the root. */
export function foldersUpFrom(folder: string, top?: string): string[] {
  const parent = dirname(folder);
  return folder === top || parent === folder ? [folder] : [folder, ...foldersUpFrom(parent, top)];
}

/** Whether `path` is `folder` or lies under it. Both are absolute and normalised. */
export function isInside(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** A file name that stands for a folder. */
export const shortHash = (path: string): string => createHash('sha256').update(path).digest('hex').slice(0, 16);
