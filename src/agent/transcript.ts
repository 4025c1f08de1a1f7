import { type Compaction, type Entry, entryFor } from '../core/entry.ts';
import { type Content, callsIn, type Message, note, type ResultMessage, text, textOf } from '../core/message.ts';
import type { Request } from '../core/provider.ts';
import { callsOf, messagesOf, prefixOf } from '../store/selectors.ts';
import type { Store } from '../store/store.ts';

type Rewrite = Extract<Entry, { type: 'compaction' | 'repair' }>;

/** What the model sees of a history. Each request extends the last, except across a compaction or a repair. */
export function requestFrom(history: readonly Entry[]): Request {
  const { system = '', tools = [] } = prefixOf(history) ?? {};
  return { system, tools, messages: transcriptOf(history) };
}

/** What comes before an entry never changes, so each rewrite is worked out once. */
const rewritten = new WeakMap<Entry, Message[]>();

export function transcriptOf(history: readonly Entry[]): Message[] {
  const from = history.findLastIndex((entry) => rewritten.has(entry));
  let messages = [...(rewritten.get(history[from] as Entry) ?? [])];
  for (const entry of history.slice(from + 1)) {
    if (entry.type === 'message') messages.push(entry.message);
    if (entry.type === 'compaction' || entry.type === 'repair') {
      messages = rewrite(paired(messages), entry);
      rewritten.set(entry, [...messages]);
    }
  }
  return paired(messages);
}

/** On a resume, answers the calls that were running when the agent died. */
export function answerLostCalls(store: Store): void {
  const last = messagesOf(store.getState().history).findLast((message) => message.role !== 'result');
  if (last?.role !== 'assistant') return;
  const unanswered = callsOf(store.getState().history).filter(
    ({ id, result }) => !result && callsIn(last).some((call) => call.id === id),
  );
  for (const { id } of unanswered) store.append(entryFor(lostResult(id)));
}

function lostResult(callId: string): ResultMessage {
  const content =
    'Interrupted: the agent ended during this call, so its effects are unknown. Check before repeating it.';
  return {
    role: 'result',
    callId,
    outcome: 'interrupted',
    content: [text(content)],
    view: { kind: 'text', text: content },
    ms: 0,
  };
}

/** Gives every call exactly one result, whatever a crash or a damaged file has left. */
function paired(messages: Message[]): Message[] {
  const whole: Message[] = [];
  let open = new Set<string>();
  for (const message of messages) {
    if (message.role === 'result') {
      if (open.delete(message.callId)) whole.push(message);
      continue;
    }
    whole.push(...[...open].map(lostResult), message);
    open = new Set(message.role === 'assistant' ? callsIn(message).map((call) => call.id) : []);
  }
  return [...whole, ...[...open].map(lostResult)];
}

/** Thinking is signed over everything before it, so no rewrite leaves any valid. */
export function rewrite(messages: Message[], entry: Rewrite): Message[] {
  const changed = entry.type === 'compaction' ? compacted(messages, entry) : messages;
  return changed.map((message) => {
    if (message.role === 'assistant') {
      return { ...message, parts: message.parts.filter((part) => part.type === 'text' || part.type === 'call') };
    }
    const dropImages = entry.type === 'repair' && entry.drop === 'images';
    return dropImages ? { ...message, content: message.content.map(withoutImage) } : message;
  });
}

function compacted(messages: Message[], { kept, summary }: Compaction): Message[] {
  const cut = Math.max(0, messages.length - kept);
  return [...(summary ? [note(summary)] : messages.slice(0, cut).map(withoutOutput)), ...messages.slice(cut)];
}

const DROPPED = [text('[Old output, dropped to save room.]')];
const SHORT_OUTPUT = 200;

function withoutOutput(message: Message): Message {
  if (message.role !== 'result' || message.keep) return message;
  const short = message.content.every((part) => part.type === 'text') && textOf(message.content).length < SHORT_OUTPUT;
  return short ? message : { ...message, content: DROPPED };
}

const withoutImage = (part: Content): Content =>
  part.type === 'image' ? text('[An image that the service refused.]') : part;
