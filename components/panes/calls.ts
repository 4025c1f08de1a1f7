import { subjectOf } from '../../src/core/message.ts';
import { oncePer } from '../../src/core/once.ts';
import type { Job } from '../../src/core/terminal.ts';
import { oneLine, printable } from '../../src/core/text.ts';
import type { CallStatus, LiveTerminal, View } from '../../src/core/view.ts';
import { type CallRecord, callsOf } from '../../src/store/selectors.ts';
import type { State } from '../../src/store/state.ts';
import { theme } from '../text/theme.ts';
import { readStreamingInput } from './streaming-input.ts';

/** A call at this moment, wherever the store keeps its parts. */
export interface ShownCall {
  id: string;
  name: string;
  input: Record<string, unknown>;
  status: CallStatus;
  view?: View;
  /** Set while the call or its job runs. */
  startedAt?: number;
  ms?: number;
  job?: Job;
}

/** The history's calls, then the user's running command, then those that are streaming in. */
export interface Calls {
  count: number;
  at(index: number): ShownCall | undefined;
  /** -1 for an unknown id. */
  indexOf(id: string | undefined): number;
  /** The calls that the history does not hold yet. */
  unsaved: ShownCall[];
}

const positionsIn = oncePer((records: CallRecord[]) => new Map(records.map(({ id }, index) => [id, index])));

export const streamingId = (part: number): string => `streaming ${part}`;

function unsavedCalls({ running, reply }: State): ShownCall[] {
  const own = Object.entries(running).flatMap(([id, { command, startedAt, view }]): ShownCall[] =>
    command === undefined ? [] : [{ id, name: 'bash', input: { command }, status: 'running', startedAt, view }],
  );
  const streaming = reply.flatMap((part, index): ShownCall[] => {
    if (part.type !== 'call') return [];
    const { input, latest } = readStreamingInput(part.text);
    const view: View | undefined = latest ? { kind: 'text', text: latest } : undefined;
    return [{ id: streamingId(index), name: part.name, input, status: 'streaming', view }];
  });
  return [...own, ...streaming];
}

function shown({ id, name, input, result }: CallRecord, state: State): ShownCall {
  if (!result) {
    const running = state.running[id];
    const status = running ? 'running' : 'pending';
    return { id, name, input, status, view: running?.view, startedAt: running?.startedAt };
  }
  const job = state.jobs.find((each) => each.callId === id);
  const call = { id, name, input, job, view: job?.view ?? result.view };
  if (job && job.endedAt === undefined) return { ...call, status: 'running', startedAt: job.startedAt };
  return {
    ...call,
    status: job?.outcome ?? result.outcome,
    ms: job?.endedAt ? job.endedAt - job.startedAt : result.ms,
  };
}

export function shownCalls(state: State): Calls {
  const records = callsOf(state.history);
  const unsaved = unsavedCalls(state);
  return {
    count: records.length + unsaved.length,
    unsaved,
    at(index) {
      const record = records[index];
      return record ? shown(record, state) : unsaved[index - records.length];
    },
    indexOf(id) {
      if (id === undefined) return -1;
      const index = unsaved.findIndex((call) => call.id === id);
      return index < 0 ? (positionsIn(records).get(id) ?? -1) : records.length + index;
    },
  };
}

/** The live terminal in a view, which may be a subagent's. */
export function terminalIn(view: View | undefined): { lines: string[]; live: LiveTerminal } | undefined {
  if (view?.kind === 'subagent') return terminalIn(view.current);
  return view?.kind === 'terminal' && view.live ? { lines: view.lines, live: view.live } : undefined;
}

/** Whether the end of the call's view matters most, as it does when it grows or closes with a verdict. */
export const showsEnd = (call: ShownCall | undefined): boolean =>
  call?.view?.kind === 'terminal'
    ? !call.view.live?.fullScreen
    : call?.status === 'running' || call?.status === 'streaming';

export const MARKS: Record<CallStatus, string> = {
  streaming: theme.muted('○'),
  pending: theme.muted('○'),
  running: theme.accent('●'),
  ok: theme.success('✓'),
  error: theme.error('✗'),
  refused: theme.warning('⊘'),
  interrupted: theme.warning('■'),
};

const LONGEST_TITLE = 400;

/** Untrusted text on one row. */
export const label = (untrusted: string): string => printable(oneLine(untrusted, LONGEST_TITLE));

export const titleOf = ({ name, input }: Pick<ShownCall, 'name' | 'input'>): string =>
  label(`${typeof input.command === 'string' ? '$' : name} ${subjectOf(input)}`);

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 120) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
