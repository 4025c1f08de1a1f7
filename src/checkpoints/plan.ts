import { dirname } from 'node:path';
import { foldersUpFrom } from '../config/paths.ts';
import type { FileChange, PathState } from '../core/checkpoint.ts';
import type { Entry } from '../core/entry.ts';
import type { Copies } from './copies.ts';
import type { Coverage } from './coverage.ts';
import { pacer } from './pace.ts';
import { capture, sameState } from './path-state.ts';

/** A path's first and last state. `shared` means that someone else changed it between two of the agent's changes. */
export interface NetChange extends FileChange {
  shared?: boolean;
}

/** A change that would put a path back: `before` is what is there now. */
export interface Step extends FileChange {
  /** Why the step is taken only if the user picks it. */
  conflict?: string;
}

export interface Plan {
  /** A folder comes before what is in it. */
  steps: Step[];
  /** What stays as it is. */
  lost: { path: string; why: string }[];
}

/** What the agent's calls changed in these entries, all told. */
export function netChanges(entries: readonly Entry[]): NetChange[] {
  const net = new Map<string, NetChange>();
  for (const entry of entries) {
    if (entry.type !== 'checkpoint' || entry.undo) continue;
    for (const change of entry.changes) {
      const earlier = net.get(change.path);
      if (!earlier) net.set(change.path, { ...change });
      // Calls that overlap can each record one and the same change.
      else if (!sameState(earlier.after, change.after)) {
        earlier.shared ||= !sameState(earlier.after, change.before);
        earlier.after = change.after;
      }
    }
  }
  const changed = [...net.values()].filter(({ before, after }) => !sameState(before, after));
  return changed.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** How to take `changes` back, given what is on the disk now. Saves a copy of all that it would replace. */
export async function planReversal(changes: NetChange[], coverage: Coverage, copies: Copies): Promise<Plan> {
  const plan: Plan = { steps: [], lost: [] };
  const pause = pacer();
  for (const change of changes) {
    await pause();
    const { path, before: wanted } = change;
    const barrier = coverage.barrier(path);
    const now = barrier ? change.after : capture(path, copies);
    if (sameState(now, wanted)) continue;
    const why = barrier ?? obstacle(change, now, copies);
    if (why) plan.lost.push({ path, why });
    else plan.steps.push({ path, before: now, after: wanted, conflict: conflict(change, now) });
  }
  return plan;
}

function obstacle({ before: wanted, after }: NetChange, now: PathState, copies: Copies): string | undefined {
  if (wanted.kind === 'unsaved') return wanted.why;
  if (wanted.kind === 'file' && !copies.keep(wanted.hash)) return 'its copy has been pruned';
  // What has no copy is never deleted: it may have been moved here, and be the only one there is.
  if (now.kind === 'unsaved' && wanted.kind !== 'file') return now.why;
  if (now.kind === 'folder' && after.kind === 'unsaved') return after.why;
  return undefined;
}

function conflict({ after, shared }: NetChange, now: PathState): string | undefined {
  if (now.kind === 'unsaved') return `what is there now cannot be kept (${now.why})`;
  if (!sameState(now, after)) return 'changed since';
  return shared ? 'also changed by someone else' : undefined;
}

/** Leaves out each folder that just comes or goes with other changes, or that holds something that `stays`. */
export function withoutHolders<T extends FileChange>(changes: T[], stays: { path: string }[] = []): T[] {
  const holders = foldersOf([...changes, ...stays]);
  const comesOrGoes = ({ before, after }: T) => [before.kind, after.kind].sort().join() === 'absent,folder';
  return changes.filter((change) => !(holders.has(change.path) && comesOrGoes(change)));
}

/** The steps that the user sees and chooses among. */
export const visibleSteps = ({ steps, lost }: Plan): Step[] => withoutHolders(steps, lost);

/** The chosen steps, and those for the folders that follow them. */
export function withFolders(plan: Plan, chosen: Step[]): Step[] {
  const [picked, visible, holders] = [new Set(chosen), new Set(visibleSteps(plan)), foldersOf(chosen)];
  return plan.steps.filter((step) => (visible.has(step) ? picked.has(step) : holders.has(step.path)));
}

function foldersOf(items: { path: string }[]): Set<string> {
  const parents = new Set(items.map(({ path }) => dirname(path)));
  return new Set([...parents].flatMap((parent) => foldersUpFrom(parent)));
}
