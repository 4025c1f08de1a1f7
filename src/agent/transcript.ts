import { type Compaction, type Entry, entryFor } from '../core/entry.ts';
import { type Content, callsIn, type Message, note, type ResultMessage, text, textOf } from '../core/message.ts';
import { tallying } from '../core/once.ts';
import type { Request } from '../core/provider.ts';
import { messagesOf, prefixOf } from '../store/selectors.ts';
import type { Store } from '../store/store.ts';

type Rewrite = Extract<Entry, { type: 'compaction' | 'repair' }>;

/** What the model sees of a history. Each request extends the last, except across a compaction or a repair. */
export function requestFrom(history: readonly Entry[]): Request {
  const { system = '', tools = [] } = prefixOf(history) ?? {};
  return { system, tools, messages: transcriptOf(history) };
}

interface Transcript {
  messages: Message[];
  /** By a call's id: where in `messages` its result goes. */
  places: Map<string, number>;
}

const tally = tallying<Transcript>(
  () => ({ messages: [], places: new Map() }),
  (transcript, entry) => {
    if (entry.type === 'message') add(transcript, entry.message);
    if (entry.type !== 'compaction' && entry.type !== 'repair') return;
    transcript.places.clear();
    for (const message of rewrite(transcript.messages.splice(0), entry)) add(transcript, message);
  },
);

export const transcriptOf = (history: readonly Entry[]): Message[] => tally(history).messages.slice();

/** Gives every call exactly one result, in the order of the calls, whatever a crash or a damaged file has left. */
function add({ messages, places }: Transcript, message: Message): void {
  if (message.role === 'result') {
    const place = places.get(message.callId);
    if (place !== undefined) messages[place] = message;
    return;
  }
  messages.push(message);
  if (message.role !== 'assistant') return;
  for (const { id } of callsIn(message)) places.set(id, messages.push(lostResult(id)) - 1);
}

/** On a resume, answers the calls that were running when the agent died. */
export function answerLostCalls(store: Store): void {
  const messages = messagesOf(store.getState().history);
  const index = messages.findLastIndex((message) => message.role !== 'result');
  const reply = messages[index];
  if (reply?.role !== 'assistant') return;
  const answered = messages.slice(index + 1).map((message) => message.role === 'result' && message.callId);
  for (const { id } of callsIn(reply)) if (!answered.includes(id)) store.append(entryFor(lostResult(id)));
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
