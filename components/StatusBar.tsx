import { plural } from '../src/core/text.ts';
import { contextTokensOf } from '../src/store/selectors.ts';
import type { State } from '../src/store/state.ts';
import { Rows } from './Frame.tsx';
import { duration, label } from './panes/calls.ts';
import { hasLiveTerminal, waitingFor } from './screen/hold.ts';
import { isWorking, type ScreenState } from './screen/state.ts';
import { theme } from './text/theme.ts';
import { fit, width } from './text/wrap.ts';

/** When the bar is too narrow, the segment of least worth goes first. */
type Segment = [worth: number, text: string | false | undefined];

const HINT_STYLES = { info: theme.accent, warning: theme.warning, error: theme.error };
/** Compaction is near. */
const FULL_CONTEXT_PERCENT = 70;

function doing(state: State, now: number, since: number): string {
  const { activity, questions, reply } = state;
  if (questions.length > 0 || waitingFor(state) === 'password') return theme.warning('● waiting for you');
  if (activity.kind === 'idle') return isWorking(state) ? theme.accent('● running') : theme.muted('○ ready');
  if (activity.kind === 'retrying')
    return theme.warning(`● retry ${activity.attempt} in ${duration(activity.until - now + 999)}`);
  const isWriting = activity.kind === 'thinking' && (reply.at(-1)?.type ?? 'thinking') !== 'thinking';
  return `${theme.accent(`● ${isWriting ? 'writing' : activity.kind}`)} ${theme.muted(duration(now - since))}`;
}

function modeOf({ mode, sandbox, autoAsks }: State['status']): string {
  if (mode === 'yolo') return theme.error(mode);
  if (mode !== 'auto') return theme.accent(mode);
  if (autoAsks) return theme.warning(`auto asks: ${autoAsks}`);
  return theme.muted(sandbox === 'ready' ? 'auto, sandboxed' : mode);
}

function contextOf({ history, status }: State): string | undefined {
  if (!status.model) return undefined;
  const percent = Math.ceil((100 * contextTokensOf(history)) / status.model.contextWindow);
  return (percent < FULL_CONTEXT_PERCENT ? theme.muted : theme.warning)(`context ${percent}%`);
}

function costOf({ spent: { costUsd, unpriced }, status }: State): string {
  if (costUsd === 0 && (unpriced > 0 || status.model?.priced === false)) return 'cost unknown';
  return `$${costUsd.toFixed(costUsd > 0 && costUsd < 0.01 ? 3 : 2)}${unpriced > 0 ? '+' : ''}`;
}

function segmentsOf({ conversation: state, now, since, held, solo, hint }: ScreenState): Segment[] {
  if (hint) return [[9, HINT_STYLES[hint.level](label(hint.text))]];
  if (held !== undefined) {
    return [
      [8, theme.warning('● your keys go to the command')],
      [9, theme.strong('Ctrl+T takes them back')],
      [7, state.questions.length > 0 && theme.warning('a question waits')],
      [1, theme.muted('Ctrl+C twice stops the turn')],
    ];
  }
  const { activity, status } = state;
  const jobs = state.jobs.filter((job) => job.endedAt === undefined).length;
  return [
    [10, doing(state, now, since)],
    [9, solo && theme.accent('select text freely; Ctrl+O returns')],
    [7, activity.kind === 'retrying' && theme.warning(fit(label(activity.cause), 48))],
    [1, activity.kind !== 'idle' && activity.step > 0 && theme.muted(`step ${activity.step}`)],
    [2, activity.kind !== 'idle' && activity.step > 1 && theme.muted(`turn ${duration(now - activity.turnStartedAt)}`)],
    status.demo ? [9, theme.warning('scripted demo')] : [5, theme.muted(label(status.model?.id ?? 'no model'))],
    [8, modeOf(status)],
    [4, contextOf(state)],
    [3, status.model && !status.demo && theme.muted(costOf(state))],
    [6, jobs > 0 && theme.accent(plural(jobs, 'job'))],
    [0, status.branch && theme.muted(label(status.branch))],
    [3, hasLiveTerminal(state) && theme.muted('Ctrl+T types')],
    [6, isWorking(state) && theme.muted('Ctrl+C stops')],
  ];
}

export function StatusBar({ state, columns }: { state: ScreenState; columns: number }) {
  let segments = segmentsOf(state).filter(([, text]) => text);
  const line = () => ` ${segments.map(([, text]) => text).join(theme.muted(' · '))}`;
  while (segments.length > 1 && width(line()) > columns) {
    const least = segments.reduce((a, b) => (b[0] <= a[0] ? b : a));
    segments = segments.filter((segment) => segment !== least);
  }
  return <Rows rows={[fit(line(), columns)]} />;
}
