import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { realPath, under } from '../files/paths.ts';

/** What names a program for git to run, or points git at another folder that could. */
const CONTROLS = ['hooks', 'config', 'config.worktree', 'commondir', 'gitdir'];

/** What a commit in `folder` writes outside it, and what must stay as it is because the user's own git obeys it. */
export function gitPathsOf(folder: string): { writable: string[]; readOnly: string[] } {
  const dotGit = join(folder, '.git');
  const link = textOf(dotGit).match(/^gitdir: (.+)/)?.[1];
  const store = link ? linkedStore(folder, realPath(under(folder, link))) : dotGit;
  const hooksPath = store && settingOf(store, 'hooksPath');
  return {
    writable: link && store ? [store] : [],
    readOnly: [
      ...(link ? [dotGit] : []),
      ...(store ? controlsOf(store) : []),
      ...(hooksPath ? [under(folder, hooksPath)] : []),
    ],
  };
}

/** The repository of a linked worktree or a submodule. It must point back: a `.git` file can name any folder. */
function linkedStore(folder: string, target: string): string | undefined {
  const pointsAt = (path: string | undefined, expected: string) => path && realPath(under(target, path)) === expected;
  const common = dirname(dirname(target));
  const isWorktree =
    pointsAt(textOf(join(target, 'gitdir')), join(folder, '.git')) &&
    pointsAt(textOf(join(target, 'commondir')), common) &&
    existsSync(join(common, 'HEAD'));
  if (isWorktree) return common;
  return pointsAt(settingOf(target, 'worktree'), folder) ? target : undefined;
}

function controlsOf(store: string): string[] {
  const nested = ['worktrees', 'modules'].flatMap((name) => storesIn(join(store, name)));
  return [...CONTROLS.map((name) => join(store, name)), ...nested.flatMap(controlsOf)];
}

/** A submodule's name may hold slashes, so its repository can lie at any depth. */
function storesIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(folder, entry.name))
    .flatMap((path) => (existsSync(join(path, 'HEAD')) ? [path] : storesIn(path)));
}

/** Read without git, which would take longer to start than all of this. */
const settingOf = (store: string, name: string): string | undefined =>
  textOf(join(store, 'config')).match(new RegExp(`^\\s*${name}\\s*=\\s*"?([^"\\r\\n]+)`, 'im'))?.[1];

/** Empty for what is missing or is not a file. */
export function textOf(file: string): string {
  try {
    return readFileSync(file, 'utf8').trim();
  } catch {
    return '';
  }
}
