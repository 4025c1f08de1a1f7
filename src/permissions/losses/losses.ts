import { FILE_LIMIT } from '../../checkpoints/limits.ts';
import { realEntry, realPath, statsOf, under } from '../../files/paths.ts';
import { gitCommand } from '../bash/git.ts';
import { hasOption, operandsOf } from '../bash/options.ts';
import type { Part, Script } from '../bash/script.ts';
import { fedRemoval, overwrittenBy, type Removal, removalOf } from '../bash/targets.ts';
import { pathsOf, type Word } from '../bash/words.ts';
import type { Situation } from '../verdict.ts';
import { filesLost, isDisposable } from './files.ts';
import { gitIn, listed, uncommitted } from './git.ts';
import { historyLost } from './history.ts';

const isLarge = (path: string) => (statsOf(path)?.size ?? 0) > FILE_LIMIT;

/** Names what the script would destroy that undo cannot bring back. Only a destructive part costs anything. */
export async function lossesIn(written: Script, situation: Situation): Promise<string[]> {
  const removes = written.parts.some(removalOf);
  const mayLose = removes || written.parts.some(({ program }) => program === 'git');
  const unrolled = mayLose && written.unrolled ? written.unrolled() : written;
  if (!unrolled && removes) return ['whatever the loop deletes: too many rounds to check'];
  const script = unrolled ?? written;
  const losses = await filesLost(overwrittenIn(script).filter(isLarge), situation);
  for (const [index, part] of script.parts.entries()) {
    const removal = fedRemoval(script.parts.slice(index, index + 3)) ?? removalOf(part);
    if (removal) losses.push(...(await lostToRemoval(removal, part.folder.value, situation)));
    if (part.program === 'git') losses.push(...(await lostToGit(part, situation)));
  }
  return [...new Set(losses)];
}

function overwrittenIn({ parts, redirects }: Script): string[] {
  const targets = [
    ...redirects.filter(({ truncates }) => truncates),
    ...parts.flatMap((part) => overwrittenBy(part).map((target) => ({ target, folder: part.folder }))),
  ];
  return targets.flatMap(({ target, folder }) => pathsOf(target, folder.value) ?? []).map(realPath);
}

async function lostToRemoval(removal: Removal, folder: string, situation: Situation): Promise<string[]> {
  const paths: string[] = [];
  for (const target of removal.targets) {
    const named = pathsOf(target, folder);
    if (!named) return [`whatever ${target.text} matches: too many files to check`];
    paths.push(...named.map(realEntry));
  }
  const doomed = removal.recursive ? paths : paths.filter((path) => !statsOf(path)?.isDirectory());
  return filesLost(doomed, situation, removal.names);
}

async function lostToGit(part: Part, situation: Situation): Promise<string[]> {
  const { name, args, folder } = gitCommand(part);
  if (name === 'clean') return filesLost(await cleanedBy(args, folder, situation), situation);
  if (name === 'worktree') {
    const [action, tree] = operandsOf(args);
    if (!tree || action?.value !== 'remove' || !hasOption(args, '-f --force')) return [];
    if (isDisposable(realPath(under(folder, tree.value)), situation)) return [];
    return [`whatever is uncommitted in the worktree ${tree.text}`];
  }
  const pathspecs = discardedBy(name, args, folder);
  if (pathspecs.length === 0) return historyLost(name, args, gitIn(folder, situation));
  const large = (await uncommitted(situation, ['.'], '--untracked-files=no'))?.filter(isLarge) ?? [];
  if (large.length === 0) return [];
  const discarded = await listed(folder, situation, '--', ...pathspecs);
  const lost = large.filter((path) => discarded.includes(path));
  return filesLost(lost, situation);
}

/** What `git clean` deletes. */
async function cleanedBy(args: Word[], folder: string, situation: Situation): Promise<string[]> {
  if (hasOption(args, '-n --dry-run')) return [];
  const ignored = hasOption(args, '-x') ? [] : ['--exclude-standard', ...(hasOption(args, '-X') ? ['--ignored'] : [])];
  const pathspecs = operandsOf(args, '-e --exclude').map(({ value }) => value);
  const untracked = await listed(folder, situation, '--others', '--directory', ...ignored, '--', ...pathspecs);
  const takesFolders = hasOption(args, '-d -X') || pathspecs.length > 0;
  // Git spares a nested repository unless it is forced twice.
  const twice = /f.*f/.test(args.flatMap(({ value }) => value.match(/^-(\w+|-force)$/)?.[0] ?? []).join(''));
  return untracked.filter(
    (path) => !statsOf(path)?.isDirectory() || (takesFolders && (twice || !statsOf(`${path}/.git`))),
  );
}

/** The pathspecs whose uncommitted changes a git subcommand throws away. */
function discardedBy(name: string, args: Word[], folder: string): string[] {
  const operands = operandsOf(args).map(({ value }) => value);
  if (name === 'reset') return hasOption(args, '--hard') ? [':/'] : [];
  if (/^(checkout|switch)$/.test(name) && hasOption(args, '-f --force --discard-changes')) return [':/'];
  if (name === 'rm') return hasOption(args, '-f --force') && !hasOption(args, '--cached') ? operands : [];
  // A branch's name is no pathspec, and switching to one discards nothing.
  if (name === 'checkout') return operands.filter((path) => /[*:]/.test(path) || statsOf(under(folder, path)));
  const onlyUnstages = hasOption(args, '-S --staged') && !hasOption(args, '-W --worktree');
  return name === 'restore' && !onlyUnstages ? operands : [];
}
