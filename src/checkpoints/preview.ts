import { basename, relative } from 'node:path';
import type { Paths } from '../config/paths.ts';
import type { FileChange, PathState } from '../core/checkpoint.ts';
import type { Entry } from '../core/entry.ts';
import type { DiffView } from '../core/view.ts';
import { type Difference, difference, diffView } from '../files/diff.ts';
import { Copies } from './copies.ts';
import { isRepository } from './limits.ts';
import { netChanges, withoutHolders } from './plan.ts';

/** Files beyond either limit are named, with no lines. */
const COMPARED_FILES = 200;
const COMPARING_MS = 1500;
const LISTED_NAMES = 8;

/** One line, whatever the name holds. */
export const nameOf = (path: string, cwd: string): string =>
  (relative(cwd, path) || '.').replace(/\p{Cc}/gu, (character) => JSON.stringify(character).slice(1, -1));

/** What the agent changed in these entries, if anything. A commit is no change to a file. */
export async function viewOfChanges(entries: Entry[], paths: Paths): Promise<DiffView | undefined> {
  const isCommit = ({ path, before, after }: FileChange) => isRepository(basename(path)) && before.kind === after.kind;
  const changes = withoutHolders(netChanges(entries)).filter((change) => !isCommit(change));
  return changes.length > 0 ? viewOf(changes, describe, paths.cwd, new Copies(paths)) : undefined;
}

/** `noteOn` words what a change is, beside its lines. */
export async function viewOf<T extends FileChange>(
  changes: T[],
  noteOn: (change: T) => string,
  cwd: string,
  copies: Copies,
): Promise<DiffView> {
  const deadline = performance.now() + COMPARING_MS;
  const differences: Difference[] = [];
  for (const [index, change] of changes.entries()) {
    const path = nameOf(change.path, cwd);
    const compared = index < COMPARED_FILES && performance.now() < deadline;
    const [before, after] = compared ? [contentOf(change.before, copies), contentOf(change.after, copies)] : [];
    const found: Difference =
      before && after ? await difference(path, before, after) : { file: { path, hunks: [] }, added: 0, removed: 0 };
    const notes = [noteOn(change), found.file.note];
    differences.push({ ...found, file: { ...found.file, note: notes.filter(Boolean).join('; ') } });
  }
  return diffView(differences);
}

function contentOf(state: PathState, copies: Copies): Buffer | undefined {
  if (state.kind === 'file') return copies.read(state.hash);
  if (state.kind === 'link') return Buffer.from(`link to ${state.target}`);
  return state.kind === 'unsaved' ? undefined : Buffer.alloc(0);
}

/** Reads well alone, and after "will be". */
export function describe({ before, after }: FileChange): string {
  const verb = before.kind === 'absent' ? 'created' : after.kind === 'absent' ? 'deleted' : 'changed';
  const unsaved = [after, before].find((state) => state.kind === 'unsaved');
  if (unsaved) return `${verb} (${unsaved.why})`;
  if (verb !== 'changed') return before.kind === 'folder' || after.kind === 'folder' ? `${verb} (a folder)` : verb;
  if (before.kind !== after.kind) return `changed from a ${before.kind} to a ${after.kind}`;
  const modeChanged = 'mode' in before && 'mode' in after && before.mode !== after.mode;
  return modeChanged ? `changed from mode ${before.mode.toString(8)} to ${after.mode.toString(8)}` : verb;
}

/** A line for each reason, such as "Stays as it is (over 10 MB): a.mp4, b.mp4". */
export function byReason(heading: string, items: { path: string; why: string }[], cwd: string): string[] {
  return [...new Set(items.map(({ why }) => why))].map((reason) => {
    const paths = items.filter(({ why }) => why === reason).map(({ path }) => path);
    const names = paths.slice(0, LISTED_NAMES).map((path) => nameOf(path, cwd));
    const rest = paths.length > names.length ? ` and ${paths.length - names.length} more` : '';
    return `${heading} (${reason}): ${names.join(', ')}${rest}`;
  });
}
