import type { FileChange } from '../core/checkpoint.ts';
import type { Ui } from '../core/command.ts';
import { type Entry, entryFor } from '../core/entry.ts';
import { note } from '../core/message.ts';
import { plural } from '../core/text.ts';
import type { CheckpointOptions } from './checkpoints.ts';
import { Copies } from './copies.ts';
import { Coverage, REPOSITORY } from './coverage.ts';
import { type NetChange, type Plan, planReversal, type Step, visibleSteps, withFolders } from './plan.ts';
import { byReason, describe, nameOf, viewOf } from './preview.ts';
import { restore } from './restore.ts';

const PARTLY_UNDONE =
  'The user undid later work of yours, but some of its files or commits remain. Look before you rely on their state.';

interface Request {
  verb: 'Undo' | 'Redo';
  title: string;
  changes: NetChange[];
  /** Further lines for the preview. */
  notes?: string[];
  /** What to log for the chosen steps. It is logged before any file is touched, so a crash loses nothing. */
  entries(steps: FileChange[]): Entry[];
}

/** What undo and redo share: shows what reversing some changes would do, asks, and does it. False if declined. */
export async function takeBack(request: Request, options: CheckpointOptions, ui: Ui): Promise<boolean> {
  const { store, paths, extraFolders } = options;
  const copies = new Copies(paths);
  const plan = await planReversal(request.changes, new Coverage(paths, extraFolders), copies);
  const chosen = await choose(request, plan, paths.cwd, copies, ui);
  if (!chosen) return false;
  // A job's end can start a turn while the preview is open.
  if (store.getState().activity.kind !== 'idle') throw new Error('The agent is working. Stop it first.');

  const steps = withFolders(plan, chosen).map(({ path, before, after }) => ({ path, before, after }));
  for (const entry of request.entries(steps)) store.append(entry);
  const failures = await restore(steps, copies);

  const restored = chosen.filter(({ path }) => !failures.has(path)).length;
  const lost = plan.lost.filter(({ why }) => why !== REPOSITORY);
  const left = visibleSteps(plan).length - chosen.length + lost.length;
  const files = `${plural(restored, 'file')} put back${left ? `, ${left} left as is` : ''}.`;
  const commits = lost.length < plan.lost.length ? ' Commits, branches and the index stay as they are.' : '';
  store.notify('info', `${request.verb}: ${files}${commits}`);
  const failed = [...failures].map(([path, why]) => ({ path, why }));
  for (const line of byReason('Could not be put back', failed, paths.cwd)) store.notify('warning', line);
  const stays = commits || left > 0 || failed.length > 0;
  if (stays && request.verb === 'Undo') store.append(entryFor(note(PARTLY_UNDONE)));
  return true;
}

async function choose(request: Request, plan: Plan, cwd: string, copies: Copies, ui: Ui): Promise<Step[] | undefined> {
  const steps = visibleSteps(plan);
  const safe = steps.filter(({ conflict }) => !conflict);
  const conflicts = steps.flatMap(({ path, conflict }) => (conflict ? [{ path, why: conflict }] : []));
  const detail = [
    ...byReason('Conflict, left out unless you choose it', conflicts, cwd),
    ...byReason('Cannot be put back', plan.lost, cwd),
    ...(request.notes ?? []),
  ];
  const { key } = await ui.ask({
    kind: 'confirm',
    title: request.title,
    view: steps.length ? await viewOf(steps, noteOn, cwd, copies) : undefined,
    detail: detail.join('\n') || undefined,
    choices: [
      { key: 'y', label: `${request.verb} the conversation and ${plural(safe.length, 'file')}` },
      ...(steps.length ? [{ key: 'c', label: 'Choose files' }] : []),
      { key: 'n', label: 'Cancel' },
    ],
  });
  if (key !== 'c') return key === 'y' ? safe : undefined;
  const items = steps.map((step) => ({
    label: nameOf(step.path, cwd),
    detail: noteOn(step),
    value: step,
    checked: !step.conflict,
  }));
  return ui.pickMany('Files to put back', items);
}

const noteOn = (step: Step) =>
  step.conflict ? `conflict: ${step.conflict}; if chosen, ${describe(step)}` : `will be ${describe(step)}`;
