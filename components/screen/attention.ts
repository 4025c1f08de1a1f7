import { basename } from 'node:path';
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

/** Keeps the window's title current, and rings the bell when the user is needed or a long turn ends. */
export function callAttention(screen: Screen): () => void {
  return screen.subscribe(({ conversation: state, now }, { conversation: before }) => {
    if (state === before) return;
    if (titleCodes(state) !== titleCodes(before)) screen.host.write(titleCodes(state));
    const { activity } = before;
    const ranLong =
      activity.kind !== 'idle' && activity.kind !== 'stopping' && now - activity.turnStartedAt >= LONG_TURN_MS;
    if ((ranLong && state.activity.kind === 'idle') || (needsUser(state) && !needsUser(before)))
      screen.host.write('\x07');
  });
}
