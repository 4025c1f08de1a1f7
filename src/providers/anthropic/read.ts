import type Anthropic from '@anthropic-ai/sdk';
import type { Part } from '../../core/message.ts';
import { type Delta, NO_USAGE, type StopReason } from '../../core/provider.ts';
import { finishParts, parseArguments, type RawCall, type Reader } from '../wire.ts';

/** A block as it began, and the text or JSON that has streamed into it since. */
interface OpenBlock {
  start: Anthropic.ContentBlock;
  streamed: string;
}

const STOPS: Record<string, StopReason> = {
  max_tokens: 'length',
  pause_turn: 'pause',
  refusal: 'refusal',
  model_context_window_exceeded: 'window',
  schema_enforcement_failed: 'invalid',
};

// The SDK's own accumulator turns cut-off arguments into a plausible object, so the raw events are gathered here.
export function reader(onDelta: (delta: Delta) => void): Reader<Anthropic.RawMessageStreamEvent> {
  const blocks = new Map<number, OpenBlock>();
  let usage = NO_USAGE;
  let ending: Anthropic.RawMessageDeltaEvent['delta'] | undefined;
  let stopped = false;

  // Counts are running totals, so each replaces the last.
  function count(counts: Partial<Anthropic.MessageDeltaUsage> | undefined) {
    usage = {
      input: counts?.input_tokens || usage.input,
      output: counts?.output_tokens || usage.output,
      cacheRead: counts?.cache_read_input_tokens || usage.cacheRead,
      cacheWrite: counts?.cache_creation_input_tokens || usage.cacheWrite,
    };
  }

  function stream(block: OpenBlock, type: 'text' | 'thinking' | 'arguments', text: string) {
    if (!text) return;
    block.streamed += text;
    if (type !== 'arguments' || block.start.type === 'tool_use') onDelta({ type, text });
  }

  function begin(index: number, start: Anthropic.ContentBlock) {
    const block = { start, streamed: '' };
    blocks.set(index, block);
    if (start.type === 'tool_use') onDelta({ type: 'call', name: start.name });
    else if (start.type === 'text') stream(block, 'text', start.text);
    else if (start.type === 'thinking') stream(block, 'thinking', start.thinking);
  }

  function extend(block: OpenBlock | undefined, delta: Anthropic.RawContentBlockDelta) {
    if (!block) return;
    if (delta.type === 'text_delta') stream(block, 'text', delta.text);
    else if (delta.type === 'thinking_delta') stream(block, 'thinking', delta.thinking);
    else if (delta.type === 'input_json_delta') stream(block, 'arguments', delta.partial_json);
    else if (delta.type === 'signature_delta') Object.assign(block.start, { signature: delta.signature });
  }

  return {
    read(event) {
      if (event.type === 'content_block_delta') extend(blocks.get(event.index), event.delta);
      else if (event.type === 'content_block_start') begin(event.index, event.content_block);
      else if (event.type === 'message_start') count(event.message.usage);
      else if (event.type === 'message_stop') stopped = true;
      else if (event.type === 'message_delta') {
        ending = event.delta;
        count(event.usage);
      }
    },
    result() {
      const stop = STOPS[ending?.stop_reason ?? ''] ?? 'end';
      // A reply that says why it was cut short needs no last event: asking again would only repeat it.
      if (!stopped && stop === 'end') return undefined;
      const note = ending?.stop_details?.explanation ?? ending?.stop_details?.category ?? undefined;
      return { ...finishParts([...blocks.values()].map(toPart), stop), usage, note };
    },
  };
}

function toPart({ start, streamed }: OpenBlock): Part | RawCall {
  switch (start.type) {
    case 'text':
      return { type: 'text', text: streamed };
    case 'thinking':
      return { type: 'thinking', text: streamed, native: { type: 'thinking', signature: start.signature ?? '' } };
    case 'redacted_thinking':
      return { type: 'thinking', text: '', native: start };
    case 'tool_use': {
      const { type: _, id, name, input, ...rest } = start;
      // Some compatible servers put all of the arguments in the block's start.
      const json = streamed || (Object.keys(input ?? {}).length ? JSON.stringify(input) : '');
      return { type: 'raw-call', id: id ?? '', name, json, ...(Object.keys(rest).length > 0 && { native: rest }) };
    }
    default:
      return { type: 'opaque', native: streamed ? { ...start, input: parseArguments(streamed).input } : start };
  }
}
