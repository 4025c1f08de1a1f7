import { basename, relative } from 'node:path';
import { DEPENDENCY_FOLDERS, FILE_LIMIT, IGNORED_FOLDER_LIMIT, isRepository } from '../../checkpoints/limits.ts';
import { isInside } from '../../config/paths.ts';
import { plural } from '../../core/text.ts';
import { namesIn, realPath, shortPath, statsOf } from '../../files/paths.ts';
import { nameMatcher } from '../bash/words.ts';
import type { Situation } from '../verdict.ts';
import { listed, uncommitted } from './git.ts';

const BUILD_FOLDERS = new Set(
  'build _build dist out target obj coverage .cache .nuxt .svelte-kit venv Pods'.split(' '),
);
const isGenerated = (name: string) => DEPENDENCY_FOLDERS.has(name) || BUILD_FOLDERS.has(name);

const GIT_HISTORY = /\/\.git\/(objects|refs|logs|modules|worktrees|packed-refs|HEAD)(\/.*)?(?<!\.lock)$/i;

/** A deletion that is larger asks without being looked through. */
const MOST_ENTRIES = 50_000;

interface File {
  path: string;
  size: number;
}

/** What undo has no copy of, at or under these real paths. With `names`, only what has such a name goes. */
export async function filesLost(paths: string[], situation: Situation, names: string[] = []): Promise<string[]> {
  const { workspace } = situation.paths;
  const name = (path: string) => shortPath(path, situation.paths);
  const valued = paths.filter((path) => !isDisposable(path, situation));
  const { repositories, files, complete } = survey(valued, names);
  const losses = repositories.map((path) => `${name(path)}: a repository's history, branches and stashes`);
  if (!complete && names.length === 0) return [...losses, `more than ${MOST_ENTRIES} files: too many to check`];

  const large = files.filter(({ size }) => size > FILE_LIMIT);
  const ours = large.map(({ path }) => path).filter((path) => isInside(path, workspace));
  const changed = ours.length > 0 ? await uncommitted(situation, ours, '--untracked-files=all', '--ignored') : [];
  for (const file of large) {
    const committed = changed && ours.includes(file.path) && !changed.some((path) => isInside(file.path, path));
    if (!committed) losses.push(`${name(file.path)} (${megabytes([file])} MB, not committed)`);
  }

  const small = files.filter(({ size }) => size <= FILE_LIMIT);
  if (!overflows(small)) return losses;
  for (const folder of await listed(
    workspace,
    situation,
    '--others',
    '--ignored',
    '--exclude-standard',
    '--directory',
  )) {
    const inside = small.filter(({ path }) => isInside(path, folder));
    if (overflows(inside)) {
      losses.push(`${name(folder)} (${plural(inside.length, 'file')}, ${megabytes(inside)} MB, ignored by git)`);
    }
  }
  return losses;
}

function survey(paths: string[], names: string[]) {
  const matchers = names.map((glob) => nameMatcher(glob, true));
  const repositories: string[] = [];
  const files: File[] = [];
  const pending = paths.map((path) => ({ path, doomed: names.length === 0 }));
  for (let seen = 0; seen < MOST_ENTRIES; seen++) {
    const entry = pending.pop();
    if (!entry) break;
    const { path } = entry;
    const name = basename(path);
    const doomed = entry.doomed || matchers.some((matches) => matches(name));
    const stats = statsOf(path);
    if (!stats) continue;
    if (isRepository(name) || GIT_HISTORY.test(path)) {
      if (doomed) repositories.push(path);
    } else if (stats.isDirectory() && !isGenerated(name)) {
      for (const child of namesIn(path)) pending.push({ path: `${path}/${child}`, doomed });
    } else if (doomed && stats.isFile()) files.push({ path, size: stats.size });
  }
  return { repositories, files, complete: pending.length === 0 };
}

const bytesOf = (files: File[]) => files.reduce((total, { size }) => total + size, 0);
const megabytes = (files: File[]) => Math.round(bytesOf(files) / 1e6);
/** More than a checkpoint keeps of a folder that git ignores. */
const overflows = (files: File[]) =>
  files.length > IGNORED_FOLDER_LIMIT.files || bytesOf(files) > IGNORED_FOLDER_LIMIT.bytes;

/** In a dependency or build folder, or in temporary space. */
export function isDisposable(path: string, { paths, env }: Situation): boolean {
  if (isInside(paths.workspace, path)) return false;
  if (isInside(path, paths.workspace)) return relative(paths.workspace, path).split('/').slice(0, -1).some(isGenerated);
  return ['/tmp', '/var/tmp', env.TMPDIR || '/tmp', paths.state].some((folder) => isInside(path, realPath(folder)));
}
