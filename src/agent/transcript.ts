import { type Compaction, type Entry, entryFor } from '../core/entry.ts';
import { type Content, callsIn, type Message, note, type ResultMessage, text, textOf } from '../core/message.ts';
import type { Request } from '../core/provider.ts';
import { messagesOf, prefixOf } from '../store/selectors.ts';
import type { Store } from '../store/store.ts';

type Rewrite = Extract<Entry, { type: 'compaction' | 'repair' }>;

/** What the model sees of a history. Each request extends the last, except across a compaction or a repair. */
export function requestFrom(history: readonly Entry[]): Request {
  const { system = '', tools = [] } = prefixOf(history) ?? {};
  return { system, tools, messages: transcriptOf(history) };
}

/** The messages as the latest rewrite left them. What comes before an entry never changes, so this is worked out once. */
const rewritten = new WeakMap<Entry, Message[]>();

export function transcriptOf(history: readonly Entry[]): Message[] {
  let latest = history.findLast((entry) => isRewrite(entry) && rewritten.has(entry));
  let messages = [...((latest && rewritten.get(latest)) ?? [])];
  for (const entry of history.slice(latest ? history.lastIndexOf(latest) + 1 : 0)) {
    if (entry.type === 'message') messages.push(entry.message);
    if (!isRewrite(entry)) continue;
    messages = rewrite(paired(messages), entry);
    if (latest) rewritten.delete(latest);
    rewritten.set(entry, [...messages]);
    latest = entry;
  }
  return paired(messages);
}

const isRewrite = (entry: Entry) => entry.type === 'compaction' || entry.type === 'repair';

/** On a resume, answers the calls that were running when the agent died. */
export function answerLostCalls(store: Store): void {
  const messages = messagesOf(store.getState().history);
  const index = messages.findLastIndex((message) => message.role !== 'result');
  const reply = messages[index];
  if (reply?.role !== 'assistant') return;
  const results = messages.slice(index + 1);
  for (const result of paired([reply, ...results]).slice(1)) {
    if (!results.includes(result)) store.append(entryFor(result));
  }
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

/** Gives every call exactly one result, in the order of the calls, whatever a crash or a damaged file has left. */
function paired(messages: Message[]): Message[] {
  const results = new Map<string, ResultMessage>();
  for (const message of messages) if (message.role === 'result') results.set(message.callId, message);
  const sent: Message[] = [];
  for (const message of messages) {
    if (message.role !== 'result') sent.push(message);
    if (message.role !== 'assistant') continue;
    for (const { id } of callsIn(message)) sent.push(results.get(id) ?? lostResult(id));
  }
  return sent;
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

/** A skill is needed word for word, and a subagent's answer cannot be had again by a quick call. */
function withoutOutput(message: Message): Message {
  if (message.role !== 'result' || message.keep || message.view.kind === 'subagent') return message;
  const short = message.content.every((part) => part.type === 'text') && textOf(message.content).length < SHORT_OUTPUT;
  return short ? message : { ...message, content: DROPPED };
}

const withoutImage = (part: Content): Content =>
  part.type === 'image' ? text('[An image that the service refused.]') : part;
