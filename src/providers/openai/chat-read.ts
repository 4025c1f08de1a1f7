import type { Part } from '../../core/message.ts';
import { type Delta, NO_USAGE, type StopReason, type Usage } from '../../core/provider.ts';
import { finishParts, type Reader, ServiceError } from '../wire.ts';
import { type CallFragment, gatherCalls } from './chat-calls.ts';
import { DONE } from './send.ts';
import { type CacheCounts, usageOf } from './usage.ts';

/** A chunk as compatible servers really send it, which is looser and wider than OpenAI's own type. */
export interface Chunk {
  choices?: { delta?: Change | null; finish_reason?: string | null; usage?: Counts }[] | null;
  usage?: Counts | null;
}

interface Change {
  content?: string | { type: string; text?: string; thinking?: { text?: string }[] }[] | null;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallFragment[] | null;
}

interface Counts {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: CacheCounts | null;
  cached_tokens?: number;
  cost?: number;
}

/** OpenRouter's record of the reasoning, with the signatures of the vendor behind it. */
interface Detail {
  type: string;
  index?: number;
  text?: string;
  summary?: string;
}

/** A thinking part's `native`: the field that its text came in, so that it goes back the same way. */
export interface Reasoning {
  field?: 'reasoning_content' | 'reasoning' | 'content';
  details?: Detail[];
}

const STOPS: Record<string, StopReason> = {
  length: 'length',
  model_length: 'window',
  model_context_window_exceeded: 'window',
  content_filter: 'refusal',
  sensitive: 'refusal',
};
const FAILURES = ['error', 'network_error', 'insufficient_system_resource'];

export function reader(onDelta: (delta: Delta) => void): Reader<Chunk | typeof DONE> {
  const calls = gatherCalls(onDelta);
  const said = { text: '', thinking: '' };
  const reasoning: Reasoning = {};
  let refusal = '';
  let counts: Counts | undefined;
  let finish: string | undefined;
  let done = false;

  function say(type: 'text' | 'thinking', text: string | null | undefined) {
    if (!text) return;
    said[type] += text;
    onDelta({ type, text });
  }

  function think(field: Reasoning['field'], text: string | null | undefined) {
    if (text) reasoning.field ??= field;
    say('thinking', text);
  }

  function apply(change: Change) {
    // A server that sends both fields sends the same text in each.
    if (change.reasoning_content) think('reasoning_content', change.reasoning_content);
    else think('reasoning', change.reasoning);
    for (const detail of change.reasoning_details ?? []) addDetail(reasoning, detail);
    if (!Array.isArray(change.content)) say('text', change.content);
    else {
      for (const piece of change.content) {
        for (const thought of piece.thinking ?? []) think('content', thought.text);
        say('text', piece.text);
      }
    }
    refusal += change.refusal ?? '';
    for (const fragment of change.tool_calls ?? []) calls.add(fragment);
  }

  return {
    read(chunk) {
      if (chunk === DONE) {
        done = true;
        return;
      }
      const choice = chunk.choices?.[0];
      counts = chunk.usage ?? choice?.usage ?? counts;
      if (choice?.delta) apply(choice.delta);
      finish = choice?.finish_reason || finish;
      if (finish && FAILURES.includes(finish)) throw new ServiceError(`The reply ended with "${finish}".`);
    },
    result() {
      if (!finish && !done) return undefined;
      const parts: Part[] = [];
      if (said.thinking || reasoning.details) parts.push({ type: 'thinking', text: said.thinking, native: reasoning });
      if (said.text) parts.push({ type: 'text', text: said.text });
      const reply = finishParts([...parts, ...calls.all], refusal ? 'refusal' : (STOPS[finish ?? ''] ?? 'end'));
      // A gateway also writes [DONE] when the stream behind it breaks.
      const last = reply.parts.at(-1);
      if (!finish && (!last || (last.type === 'call' && last.malformed))) return undefined;
      const costUsd = typeof counts?.cost === 'number' ? counts.cost : undefined;
      return { ...reply, usage: counts ? toUsage(counts) : NO_USAGE, costUsd, note: refusal || undefined };
    },
  };
}

/** A detail's text streams in pieces, and its signature comes last. It must go back whole. */
function addDetail(reasoning: Reasoning, piece: Detail): void {
  reasoning.details ??= [];
  const last = reasoning.details.at(-1);
  if (last?.type !== piece.type || last.index !== piece.index || piece.type === 'reasoning.encrypted') {
    reasoning.details.push(piece);
    return;
  }
  const { text, summary, ...rest } = piece;
  Object.assign(last, Object.fromEntries(Object.entries(rest).filter(([, value]) => value)));
  if (text) last.text = (last.text ?? '') + text;
  if (summary) last.summary = (last.summary ?? '') + summary;
}

function toUsage(counts: Counts): Usage {
  const prompt = counts.prompt_tokens ?? 0;
  // xAI and Gemini bill for reasoning, but count it only in the total.
  const output = Math.max(counts.completion_tokens ?? 0, (counts.total_tokens ?? 0) - prompt);
  return usageOf(prompt, output, counts.prompt_tokens_details ?? counts);
}
