import { basename } from 'node:path';
import { oneLine } from '../../src/core/text.ts';
import type { State } from '../../src/store/state.ts';
import { label } from '../panes/calls.ts';
import { waitingFor } from './hold.ts';
import { isWorking, type Screen } from './state.ts';

/** After this long, the user has probably looked away. */
const LONG_TURN_MS = 10_000;

const needsUser = (state: State) => state.questions.length > 0 || waitingFor(state) === 'password';

export function titleCodes(state: State): string {
  const mark = needsUser(state) ? '? ' : isWorking(state) ? '● ' : '';
  return `\x1b]2;${mark}${label(basename(state.status.cwd))} · coding-agent\x07`;
}

/** A job's call may have scrolled away long ago, so its failure gets a line in the chat. */
function reportFailedJobs(screen: Screen, state: State, before: State): void {
  for (const { id, command, outcome, view } of state.jobs) {
    if (outcome !== 'error' || before.jobs.some((job) => job.id === id && job.outcome)) continue;
    screen.getState().agent.store.notify('warning', `Job ${id} failed (${view.summary}): ${oneLine(command, 80)}`);
  }
}

/** Keeps the window's title current, and rings the bell when the user is needed or a long turn ends. */
export function callAttention(screen: Screen): () => void {
  return screen.subscribe(({ conversation: state, now }, { conversation: before }) => {
    if (state === before) return;
    if (titleCodes(state) !== titleCodes(before)) screen.host.write(titleCodes(state));
    if (state.jobs !== before.jobs) reportFailedJobs(screen, state, before);
    const { activity } = before;
    const ranLong =
      activity.kind !== 'idle' && activity.kind !== 'stopping' && now - activity.turnStartedAt >= LONG_TURN_MS;
    if ((ranLong && state.activity.kind === 'idle') || (needsUser(state) && !needsUser(before)))
      screen.host.write('\x07');
  });
}
