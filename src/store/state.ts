import { type Entry, historyOf } from '../core/entry.ts';
import type { Activity, Event, Status } from '../core/event.ts';
import { type Delta, NO_USAGE, type Usage } from '../core/provider.ts';
import type { Question } from '../core/question.ts';
import type { Job } from '../core/terminal.ts';
import type { View } from '../core/view.ts';

/** Never changed in place: whatever is identical to its former self has not changed. */
export interface State {
  /** Every entry, as saved. */
  log: readonly Entry[];
  /** The same entries, less those that were undone. */
  history: readonly Entry[];
  /** The reply that is streaming in. */
  reply: readonly StreamingPart[];
  running: Readonly<Record<string, RunningCall>>;
  activity: Activity;
  /** The first is the one to show. */
  questions: readonly { id: number; question: Question }[];
  /** Messages that wait for the next step. */
  queue: readonly string[];
  jobs: readonly Job[];
  status: Status;
  spent: Spent;
}

/** A call's `text` is the JSON of its arguments so far. */
export type StreamingPart = { type: 'text' | 'thinking'; text: string } | { type: 'call'; name: string; text: string };

export interface RunningCall {
  startedAt: number;
  view?: View;
  /** Set for a command that the user ran with `!`. */
  command?: string;
}

export interface Spent {
  usage: Usage;
  /** Of the requests whose price is known. */
  costUsd: number;
  /** How many requests had no known price. */
  unpriced: number;
}

export function initialState(status: Status, log: readonly Entry[]): State {
  return {
    log,
    history: historyOf(log),
    reply: [],
    running: {},
    activity: { kind: 'idle' },
    questions: [],
    queue: [],
    jobs: [],
    status,
    spent: spentIn(log),
  };
}

/** Returns the fields that the event changes. */
export function reduce(state: State, event: Event): Partial<State> {
  switch (event.type) {
    case 'entry':
      return append(state, event.entry);
    case 'delta':
      return { reply: extend(state.reply, event.delta) };
    case 'reply-dropped':
      return { reply: [] };
    case 'call-started':
      return { running: { ...state.running, [event.id]: { startedAt: event.at, command: event.command } } };
    case 'call-view': {
      const call = state.running[event.id];
      return call ? { running: { ...state.running, [event.id]: { ...call, view: event.view } } } : {};
    }
    case 'activity':
      return { activity: event.activity };
    case 'asked':
      return { questions: [...state.questions, { id: event.id, question: event.question }] };
    case 'answered':
      return { questions: state.questions.filter(({ id }) => id !== event.id) };
    case 'queue':
      return { queue: event.queue };
    case 'jobs':
      return { jobs: event.jobs };
    case 'status':
      return { status: { ...state.status, ...event.status } };
  }
}

function append(state: State, entry: Entry): Partial<State> {
  const log = state.log.concat(entry);
  if (entry.type === 'rewind') return { log, history: historyOf(log) };
  const changed = { log, history: state.history.concat(entry) };
  if (entry.type === 'spend') return { ...changed, spent: addSpend(state.spent, entry) };
  if (entry.type !== 'message') return changed;
  const { message } = entry;
  if (message.role === 'assistant') return { ...changed, reply: [] };
  const finished = message.role === 'result' ? message.callId : message.ran?.id;
  if (finished === undefined) return changed;
  const { [finished]: _, ...running } = state.running;
  return { ...changed, running };
}

function extend(reply: readonly StreamingPart[], delta: Delta): readonly StreamingPart[] {
  if (delta.type === 'call') return [...reply, { type: 'call', name: delta.name, text: '' }];
  const index = delta.type === 'arguments' ? reply.findLastIndex((part) => part.type === 'call') : reply.length - 1;
  const part = reply[index];
  if (part && (delta.type === 'arguments' || delta.type === part.type)) {
    return reply.with(index, { ...part, text: part.text + delta.text });
  }
  return delta.type === 'arguments' ? reply : [...reply, { type: delta.type, text: delta.text }];
}

export function spentIn(entries: readonly Entry[]): Spent {
  return entries.reduce(addSpend, { usage: NO_USAGE, costUsd: 0, unpriced: 0 });
}

function addSpend(spent: Spent, entry: Entry): Spent {
  if (entry.type !== 'spend') return spent;
  const sum = (key: keyof Usage) => spent.usage[key] + entry.usage[key];
  return {
    usage: { input: sum('input'), output: sum('output'), cacheRead: sum('cacheRead'), cacheWrite: sum('cacheWrite') },
    costUsd: spent.costUsd + (entry.costUsd ?? 0),
    unpriced: spent.unpriced + (entry.costUsd === null ? 1 : 0),
  };
}
