import { join } from 'node:path';
import { FILE_LIMIT } from '../checkpoints/limits.ts';
import { realEntry, realPath, statsOf, under } from '../files/paths.ts';
import { gitCommand } from './bash/git.ts';
import { hasOption, operandsOf } from './bash/options.ts';
import { removalOf } from './bash/removals.ts';
import type { Part, Script } from './bash/script.ts';
import { pathsOf, type Word } from './bash/words.ts';
import { filesLost, uncommitted } from './file-losses.ts';
import { gitIn, historyLost } from './git-losses.ts';
import type { Situation } from './verdict.ts';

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
  const pathspecs = discardedBy(name, args, folder);
  if (!pathspecs) return historyLost(name, args, git);
  if (pathspecs.length === 0) return [];
  const changed = await uncommitted(situation, ['.'], '--untracked-files=no');
  const large = (changed ?? []).filter((path) => (statsOf(path)?.size ?? 0) > FILE_LIMIT);
  if (large.length === 0) return [];
  const discarded = await listed('--', ...pathspecs);
  return filesLost(
    large.filter((path) => discarded.includes(path)),
    situation,
  );
}

/** The pathspecs whose uncommitted changes a git subcommand throws away. */
function discardedBy(name: string, args: Word[], folder: string): string[] | undefined {
  const operands = operandsOf(args).map(({ value }) => value);
  if (name === 'reset') return hasOption(args, '--hard') ? [':/'] : undefined;
  if (/^(checkout|switch)$/.test(name) && hasOption(args, '-f --force --discard-changes')) return [':/'];
  if (name === 'rm') return hasOption(args, '-f --force') && !hasOption(args, '--cached') ? operands : undefined;
  // A branch's name is no pathspec, and switching to one discards nothing.
  if (name === 'checkout') return operands.filter((path) => /[*:]/.test(path) || statsOf(under(folder, path)));
  const onlyUnstages = hasOption(args, '-S --staged') && !hasOption(args, '-W --worktree');
  return name === 'restore' && !onlyUnstages ? operands : undefined;
}
