import { resolve } from 'node:path';
import type { SessionUpdate, ToolCall, ToolKind } from '@agentclientprotocol/sdk';
import type { Entry } from '../../core/entry.ts';
import type { Event } from '../../core/event.ts';
import { type Call, callsIn, type ResultMessage, subjectOf } from '../../core/message.ts';
import { oneLine } from '../../core/text.ts';
import type { State } from '../../store/state.ts';
import { contentOf } from './views.ts';

const KINDS: Record<string, ToolKind> = {
  bash: 'execute',
  job: 'execute',
  read_file: 'read',
  write_file: 'edit',
  edit_file: 'edit',
  todo: 'think',
  task: 'think',
  mcp_search: 'search',
  mcp_read: 'read',
};
const CHUNKS = { text: 'agent_message_chunk', thinking: 'agent_thought_chunk', user: 'user_message_chunk' } as const;

export const chunk = (kind: keyof typeof CHUNKS, text: string): SessionUpdate => ({
  sessionUpdate: CHUNKS[kind],
  content: { type: 'text', text },
});

export function toolCallOf({ id, name, input }: Pick<Call, 'id' | 'name' | 'input'>, cwd: string): ToolCall {
  const subject = oneLine(subjectOf(input), 200);
  const kind = KINDS[name] ?? 'other';
  return {
    toolCallId: id,
    title: name === 'bash' ? subject : `${name} ${subject}`.trim(),
    kind,
    status: 'pending',
    rawInput: input,
    locations: kind !== 'other' && typeof input.path === 'string' ? [{ path: resolve(cwd, input.path) }] : [],
  };
}

/** What the editor hears of an event as it happens. */
export function updatesOf(event: Event, { status, spent }: State): SessionUpdate[] {
  if (event.type === 'delta') {
    const { delta } = event;
    return delta.type === 'text' || delta.type === 'thinking' ? [chunk(delta.type, delta.text)] : [];
  }
  if (event.type === 'call-started') {
    return [{ sessionUpdate: 'tool_call_update', toolCallId: event.id, status: 'in_progress' }];
  }
  if (event.type === 'status' && event.status.mode) {
    return [{ sessionUpdate: 'current_mode_update', currentModeId: event.status.mode }];
  }
  if (event.type !== 'entry') return [];
  const { entry } = event;
  if (entry.type === 'spend' && entry.context && status.model) {
    const cost = spent.unpriced > 0 ? undefined : { amount: spent.costUsd, currency: 'USD' };
    return [{ sessionUpdate: 'usage_update', used: entry.context, size: status.model.contextWindow, cost }];
  }
  return callUpdates(entry, status.cwd);
}

/** A saved conversation, told again from its start. */
export function replayOf({ history, status }: State): SessionUpdate[] {
  return history.flatMap((entry) => [...wordsOf(entry), ...callUpdates(entry, status.cwd)]);
}

function wordsOf(entry: Entry): SessionUpdate[] {
  if (entry.type !== 'message' || entry.message.role === 'result') return [];
  const { message } = entry;
  if (message.role === 'user') return message.typed === undefined ? [] : [chunk('user', message.typed)];
  return message.parts.flatMap((part) => ('text' in part && part.text ? [chunk(part.type, part.text)] : []));
}

function callUpdates(entry: Entry, cwd: string): SessionUpdate[] {
  if (entry.type !== 'message' || entry.message.role === 'user') return [];
  if (entry.message.role === 'result') return resultUpdates(entry.message, cwd);
  return callsIn(entry.message).map((call) => ({ sessionUpdate: 'tool_call', ...toolCallOf(call, cwd) }));
}

function resultUpdates({ callId, outcome, view }: ResultMessage, cwd: string): SessionUpdate[] {
  const status = outcome === 'ok' ? 'completed' : 'failed';
  const update = { sessionUpdate: 'tool_call_update', toolCallId: callId, status } as const;
  if (view.kind !== 'plan') return [{ ...update, content: contentOf(view, cwd) }];
  const entries = view.items.map((item) => ({ content: item.text, status: item.status, priority: 'medium' as const }));
  return [update, { sessionUpdate: 'plan', entries }];
}
