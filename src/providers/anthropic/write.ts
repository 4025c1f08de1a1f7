import type Anthropic from '@anthropic-ai/sdk';
import type { Content, Message, Part } from '../../core/message.ts';
import { oncePer } from '../../core/once.ts';
import type { Request, ToolSpec } from '../../core/provider.ts';
import { effortFor } from '../models.ts';
import { callId, callName, contentFor, partsFor } from '../replay.ts';
import type { Target } from '../wire.ts';

type Block = Anthropic.ContentBlockParam;
type Turn = { role: 'user' | 'assistant'; content: Block[] };
/** Messages of one role that follow each other, which are sent as one turn. */
type Run = [Turn, ...Turn[]];

const CALL_IDS = /^[\w-]+$/;
const CACHED = { cache_control: { type: 'ephemeral' } } as const;
const THINKING_BUDGETS: Record<string, number> = { minimal: 1024, low: 2048, high: 16_000, xhigh: 24_000, max: 30_000 };

export function writer(target: Target): (request: Request) => Anthropic.MessageCreateParamsStreaming {
  const full = target.claude && !target.plain;
  const turnOf = oncePer((message: Message): Turn | undefined => {
    const content = toBlocks(message, target);
    return content.length ? { role: message.role === 'assistant' ? 'assistant' : 'user', content } : undefined;
  });
  const toolsOf = oncePer((tools: readonly ToolSpec[]) =>
    tools.map(({ name, description, parameters }) => ({
      name,
      description,
      input_schema: parameters as Anthropic.Tool.InputSchema,
      // Without it, a large file arrives after a long silence.
      ...(full && { eager_input_streaming: true }),
    })),
  );

  return ({ system, tools, messages }) => {
    const runs: Run[] = [];
    for (const message of messages) {
      const turn = turnOf(message);
      const run = runs.at(-1);
      if (turn && run?.[0].role === turn.role) run.push(turn);
      else if (turn) runs.push([turn]);
    }
    const turns = runs.map(join);
    if (full) markCache(turns);
    return {
      model: target.origin.model,
      stream: true,
      ...effortFields(target),
      system: system.trim() ? (full ? [{ type: 'text', text: system, ...CACHED }] : system) : undefined,
      tools: tools.length ? toolsOf(tools) : undefined,
      messages: turns,
    };
  };
}

const knownRuns = new WeakMap<Turn, Run>();
const joinOnce = oncePer((run: Run): Turn => ({ role: run[0].role, content: run.flatMap(({ content }) => content) }));

/** The same turn for the same run, so that its bytes are reused. */
function join(run: Run): Turn {
  if (run.length === 1) return run[0];
  const known = knownRuns.get(run[0]);
  const same = known?.length === run.length && known.every((turn, index) => turn === run[index]) ? known : run;
  knownRuns.set(run[0], same);
  return joinOnce(same);
}

function effortFields(target: Target) {
  const effort = effortFor(target, target.effort) as Anthropic.OutputConfig['effort'];
  const max_tokens = Math.min(target.maxOutput ?? 32_000, effort === 'xhigh' || effort === 'max' ? 128_000 : 64_000);
  if (target.plain) return { max_tokens };
  return { max_tokens, thinking: thinkingFor(target, max_tokens), output_config: effort ? { effort } : undefined };
}

function thinkingFor({ thinking, effort }: Target, maxTokens: number): Anthropic.ThinkingConfigParam | undefined {
  // New models write their notes between calls as thinking, which comes back empty unless it is asked for.
  if (thinking === 'adaptive') return { type: 'adaptive', display: 'summarized' };
  if (thinking !== 'budget' || effort === 'none') return undefined;
  return { type: 'enabled', budget_tokens: Math.min(THINKING_BUDGETS[effort ?? ''] ?? 8000, maxTokens / 2) };
}

/** Marks this request's end, and the last one's: a marker looks back only 20 blocks, and one step can add more. */
function markCache(turns: Turn[]): void {
  for (const turn of turns.filter(({ role }) => role === 'user').slice(-2)) {
    const content = turn.content.with(-1, { ...turn.content.at(-1), ...CACHED } as Block);
    turns[turns.lastIndexOf(turn)] = { ...turn, content };
  }
}

function toBlocks(message: Message, target: Target): Block[] {
  if (message.role === 'assistant') return partsFor(message, target).map(partBlock);
  const content = contentFor(message.content, target).map(contentBlock);
  if (message.role === 'user') return content;
  const [first] = content;
  return [
    {
      type: 'tool_result',
      tool_use_id: callId(message.callId, CALL_IDS),
      content: content.length === 1 && first?.type === 'text' ? first.text : content,
      ...(message.outcome !== 'ok' && { is_error: true }),
    },
  ];
}

function contentBlock(content: Content): Anthropic.TextBlockParam | Anthropic.ImageBlockParam {
  if (content.type === 'text') return { type: 'text', text: content.text };
  return { type: 'image', source: { type: 'base64', media_type: content.mediaType, data: content.data } };
}

function partBlock(part: Part): Block {
  const native = part.native as Block;
  switch (part.type) {
    case 'text':
      return { type: 'text', text: part.text };
    case 'thinking':
      return native.type === 'thinking' ? { ...native, thinking: part.text } : native;
    case 'opaque':
      return native;
    case 'call':
      return {
        ...native,
        type: 'tool_use',
        id: callId(part.id, CALL_IDS),
        name: callName(part.name),
        input: part.input,
      };
  }
}
