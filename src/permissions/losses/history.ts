import { plural } from '../../core/text.ts';
import { hasOption, operandsOf } from '../bash/options.ts';
import type { Word } from '../bash/words.ts';
import type { Git } from './git.ts';

/** The history that a git subcommand would drop. Undo restores files, never a repository. */
export async function historyLost(name: string, args: Word[], git: Git): Promise<string[]> {
  const operands = operandsOf(args, '-o --push-option --repo -m');
  const [first, second] = operands;
  if (name === 'push') return pushLosses(args, operands, git);
  if (name === 'branch') {
    const forced = hasOption(args, '-D') || (hasOption(args, '-d --delete') && hasOption(args, '-f --force'));
    return forced && !hasOption(args, '-r --remotes') ? unmerged(operands, git) : [];
  }
  if (name === 'update-ref' && hasOption(args, '-d') && first) {
    return first.value === 'refs/stash' ? stashes(git) : unmerged([first], git);
  }
  if (name === 'stash' && first?.value === 'clear') return stashes(git);
  if (name === 'stash' && first?.value === 'drop') {
    const all = await stashes(git);
    const index = Number(second ? second.value.match(/^(?:stash@\{)?(\d+)\}?$/)?.[1] : 0);
    return Number.isNaN(index) ? all : all.slice(index, index + 1);
  }
  const expires = name === 'reflog' && /^(expire|delete|drop)$/.test(first?.value ?? '');
  const prunes = name === 'prune' || (name === 'gc' && args.some(({ value }) => /^--prune=(now|all)$/.test(value)));
  return (expires || prunes) && !hasOption(args, '-n --dry-run') ? ['commits that no branch holds any more'] : [];
}

async function stashes(git: Git): Promise<string[]> {
  const lines = await git('stash', 'list', '--no-show-signature', '--format=%gd (%gs)');
  return lines ?? [];
}

async function unmerged(names: Word[], git: Git): Promise<string[]> {
  const existing = (await git('for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads')) ?? [];
  const named = names.map(({ value }) => value.replace(/^refs\/heads\//, ''));
  const doomed = names.every(({ known }) => known) ? existing.filter((branch) => named.includes(branch)) : existing;
  const kept = [...doomed.map((branch) => `--exclude=${branch}`), '--branches', '--remotes', '--tags', 'HEAD'];
  const losses: string[] = [];
  for (const branch of doomed) {
    const commits = await git('rev-list', '--oneline', `refs/heads/${branch}`, '--not', ...kept, '--');
    if (commits?.length !== 0) losses.push(`the unmerged branch ${branch}${summary(commits)}`);
  }
  return losses;
}

async function pushLosses(args: Word[], [remote, ...refs]: Word[], git: Git): Promise<string[]> {
  if (hasOption(args, '-n --dry-run')) return [];
  const where = remote?.text ?? 'the remote';
  if (hasOption(args, '--mirror --prune')) return [`every branch on ${where} that is not here`];
  const forced = hasOption(args, '-f --force --force-with-lease');
  const overwritten = async (theirs: string, ours: string, label: string) => {
    const commits = await git('rev-list', '--oneline', '--end-of-options', `${ours}..${theirs}`, '--');
    return `by a force push, whatever only ${label} has${summary(commits)}`;
  };
  if (refs.length === 0) return forced ? [await overwritten('@{upstream}', 'HEAD', where)] : [];

  const losses: string[] = [];
  for (const { text } of refs) {
    const [ours = '', theirs = ours] = text.replace(/^\+/, '').split(':');
    if (!ours || hasOption(args, '-d --delete')) losses.push(`${theirs} on ${where}`);
    else if (forced || text.startsWith('+')) {
      losses.push(await overwritten(`${where}/${theirs}`, ours, `${theirs} on ${where}`));
    }
  }
  return losses;
}

const summary = (commits: string[] = []) =>
  commits.length > 0 ? `: ${plural(commits.length, 'commit')}, the latest ${commits[0]}` : '';
