import type { Entry } from '../core/entry.ts';
import { callsIn, type Message, textOf } from '../core/message.ts';
import { oncePer, tallying } from '../core/once.ts';
import type { Mode } from '../core/permission.ts';
import type { Outcome, PlanItem, View } from '../core/view.ts';

type History = readonly Entry[];

const perHistory = <T>(select: (history: History) => T) => oncePer(select);

export const messagesOf = perHistory((history): Message[] =>
  history.filter((entry) => entry.type === 'message').map((entry) => entry.message),
);

export const prefixOf = (history: History) => history.find((entry) => entry.type === 'start');

/** The mode that the user last chose. Never yolo, which has to be asked for each time. */
export function savedModeOf(log: History): Mode | undefined {
  const last = log.findLast((entry) => entry.type === 'settings' && entry.mode);
  return last?.type === 'settings' && last.mode !== 'yolo' ? last.mode : undefined;
}

export function savedModelOf(log: History): string | undefined {
  const last = log.findLast((entry) => entry.type === 'settings' && entry.model);
  return last?.type === 'settings' ? last.model : undefined;
}

export interface CallRecord {
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Absent while the call is pending or running. */
  result?: { outcome: Outcome; view: View; ms: number };
}

/** Every call in order, the user's finished `!` commands included. */
export const callsOf = perHistory((history): CallRecord[] => {
  const calls = new Map<string, CallRecord>();
  for (const message of messagesOf(history)) {
    if (message.role === 'assistant') {
      for (const { id, name, input } of callsIn(message)) calls.set(id, { id, name, input });
    } else if (message.role === 'result') {
      const call = calls.get(message.callId);
      if (call) call.result = message;
    } else if (message.ran) {
      const { id, command } = message.ran;
      calls.set(id, { id, name: 'bash', input: { command }, result: message.ran });
    }
  }
  return [...calls.values()];
});

export const planOf = perHistory((history): PlanItem[] => {
  const view = callsOf(history).findLast((call) => call.result?.view.kind === 'plan')?.result?.view;
  return view?.kind === 'plan' ? view.items : [];
});

/** The size of the last request and its reply, as the service counted it; 0 when a compaction has outdated that. */
export const contextTokensOf = perHistory((history): number => {
  const last = history.findLast((entry) => entry.type === 'compaction' || (entry.type === 'spend' && entry.context));
  return last?.type === 'spend' ? (last.context ?? 0) : 0;
});

/** What the model knows of its surroundings, by topic. A summary replaces the messages that did the telling. */
export const toldOf: (history: History) => ReadonlyMap<string, string> = tallying(
  () => new Map<string, string>(),
  (told, entry) => {
    if (entry.type === 'told') told.set(entry.topic, entry.text);
    if (entry.type === 'compaction' && entry.summary) told.clear();
  },
);

/** The model's latest words. */
export function lastReplyOf(history: History): string {
  const reply = messagesOf(history).findLast((message) => message.role === 'assistant' && textOf(message.parts).trim());
  return reply?.role === 'assistant' ? textOf(reply.parts) : '';
}
