import { lstatSync, type Stats } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { isInside } from '../config/paths.ts';
import { gitCommand } from './bash/git.ts';
import { hasOption, operandsOf } from './bash/options.ts';
import { removalOf } from './bash/removals.ts';
import type { Part, Script } from './bash/script.ts';
import { nameMatcher, namesIn, pathsOf, type Word } from './bash/words.ts';
import { gitIn, historyLost } from './git-losses.ts';
import { shortPath } from './judge-path.ts';
import { realEntry, realPath } from './real-path.ts';
import type { Situation } from './verdict.ts';

const LARGEST_FILE = 10_000_000;
const GENERATED = new Set(['node_modules', 'dist', 'build', 'target', '.venv']);

/** A deletion that is larger asks without being looked through. */
const MOST_ENTRIES = 50_000;

/** Names what the script would destroy that undo cannot bring back. Only a destructive part costs anything. */
export async function lossesIn(script: Script, situation: Situation): Promise<string[]> {
  const losses: string[] = [];
  for (const part of script.parts) {
    losses.push(...(await (part.program === 'git' ? lostToGit(part, situation) : lostToRemoval(part, situation))));
  }
  return [...new Set(losses)];
}

async function lostToRemoval(part: Part, situation: Situation): Promise<string[]> {
  const removal = removalOf(part);
  if (!removal) return [];
  const paths: string[] = [];
  for (const target of removal.targets) {
    const named = pathsOf(target, part.folder.value);
    if (!named) return [`whatever ${target.text} matches: too many files to check`];
    paths.push(...named.map(realEntry));
  }
  const doomed = removal.recursive ? paths : paths.filter((path) => !statsOf(path)?.isDirectory());
  return filesLost(doomed, situation, removal.named);
}

async function lostToGit(part: Part, situation: Situation): Promise<string[]> {
  const { name, args, folder } = gitCommand(part);
  const git = gitIn(folder, situation);
  const listed = async (...options: string[]) =>
    ((await git('ls-files', '-z', ...options)) ?? []).map((path) => join(realPath(folder), path).replace(/\/$/, ''));

  if (name === 'clean' && !hasOption(args, '-n --dry-run')) {
    const ignored = hasOption(args, '-x')
      ? []
      : ['--exclude-standard', ...(hasOption(args, '-X') ? ['--ignored'] : [])];
    const pathspecs = operandsOf(args, '-e --exclude').map(({ value }) => value);
    const untracked = await listed('--others', '--directory', ...ignored, '--', ...pathspecs);
    const takesFolders = hasOption(args, '-d -X') || pathspecs.length > 0;
    // Git spares a nested repository unless it is forced twice.
    const twice = /f.*f/.test(args.flatMap(({ value }) => value.match(/^-(\w+|-force)$/)?.[0] ?? []).join(''));
    const spared = (path: string) =>
      statsOf(path)?.isDirectory() && (!takesFolders || (!twice && statsOf(`${path}/.git`)));
    return filesLost(
      untracked.filter((path) => !spared(path)),
      situation,
    );
  }
  const pathspecs = discardedBy(name, args);
  if (!pathspecs) return historyLost(name, args, git);
  const changed = await uncommitted(situation, ['.'], '--untracked-files=no');
  const large = (changed ?? []).filter((path) => (statsOf(path)?.size ?? 0) > LARGEST_FILE);
  if (large.length === 0) return [];
  const discarded = await listed('--', ...pathspecs);
  return filesLost(
    large.filter((path) => discarded.includes(path)),
    situation,
  );
}

/** The pathspecs whose uncommitted changes a git subcommand throws away. */
function discardedBy(name: string, args: Word[]): string[] | undefined {
  const operands = operandsOf(args).map(({ value }) => value);
  if (name === 'reset') return hasOption(args, '--hard') ? [':/'] : undefined;
  if (/^(checkout|switch)$/.test(name) && hasOption(args, '-f --force --discard-changes')) return [':/'];
  if (name === 'rm') return hasOption(args, '-f --force') && !hasOption(args, '--cached') ? operands : undefined;
  const restores = name === 'restore' && (!hasOption(args, '-S --staged') || hasOption(args, '-W --worktree'));
  return (restores || (name === 'checkout' && !hasOption(args, '-b -B'))) && operands.length > 0 ? operands : undefined;
}

/** The repositories and the large uncommitted files at or under these real paths. */
async function filesLost(paths: string[], situation: Situation, named?: string): Promise<string[]> {
  const { workspace } = situation.paths;
  const name = (path: string) => shortPath(path, situation.paths);
  const matches = named === undefined ? () => true : nameMatcher(named, true);
  const losses: string[] = [];
  const large = new Map<string, number>();
  const pending = paths.filter((path) => !isDisposable(path, situation)).map((path) => ({ path, goes: false }));

  for (let seen = 0, entry = pending.pop(); entry; entry = pending.pop()) {
    if (++seen > MOST_ENTRIES)
      return named ? losses : [...losses, `more than ${MOST_ENTRIES} files: too many to check`];
    const { path } = entry;
    const goes = entry.goes || matches(basename(path));
    const stats = statsOf(path);
    if (!stats) continue;
    if (/\/\.git(\/(objects|refs|logs|modules|worktrees|packed-refs|HEAD)(\/.*)?)?(?<!\.lock)$/i.test(path)) {
      if (goes) losses.push(`${name(path)}: a repository's history, branches and stashes`);
    } else if (stats.isDirectory() && !GENERATED.has(basename(path))) {
      for (const child of namesIn(path)) pending.push({ path: join(path, child), goes });
    } else if (goes && stats.isFile() && stats.size > LARGEST_FILE) large.set(path, stats.size);
  }

  const ours = [...large.keys()].filter((path) => isInside(path, workspace));
  const changed = ours.length > 0 ? await uncommitted(situation, ours, '--untracked-files=all', '--ignored') : [];
  for (const [path, size] of large) {
    const committed = changed && ours.includes(path) && !changed.some((each) => isInside(path, each));
    if (!committed) losses.push(`${name(path)} (${Math.round(size / 1e6)} MB, not committed)`);
  }
  return losses;
}

/** Only the workspace's own repository is asked: `status` runs the filters that a config names, and its config is protected. */
async function uncommitted(situation: Situation, paths: string[], ...options: string[]): Promise<string[] | undefined> {
  const { workspace } = situation.paths;
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all', ...options];
  const lines = await gitIn(workspace, situation)('--literal-pathspecs', ...status, '--', ...paths);
  return lines?.map((line) => join(workspace, line.slice(3)).replace(/\/$/, ''));
}

/** In a dependency or build folder, or in temporary space. */
function isDisposable(path: string, { paths, env }: Situation): boolean {
  if (isInside(paths.workspace, path)) return false;
  if (isInside(path, paths.workspace)) {
    return relative(paths.workspace, path)
      .split('/')
      .slice(0, -1)
      .some((name) => GENERATED.has(name));
  }
  return ['/tmp', '/var/tmp', env.TMPDIR || '/tmp', paths.state].some((folder) => isInside(path, realPath(folder)));
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
