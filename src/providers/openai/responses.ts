import type { OpenAI } from 'openai/client';
import type { Content, Message, Part } from '../../core/message.ts';
import { textOf } from '../../core/message.ts';
import { oncePer } from '../../core/once.ts';
import type { Delta, Request, StopReason, ToolSpec } from '../../core/provider.ts';
import { toJson } from '../body.ts';
import { effortFor } from '../models.ts';
import { callId, callName, contentFor, dataUrl, partsFor } from '../replay.ts';
import { finishParts, type Protocol, type RawCall, type Reader, ServiceError, type Target } from '../wire.ts';
import { DONE, senderTo } from './send.ts';
import { usageOf } from './usage.ts';

type Event = OpenAI.Responses.ResponseStreamEvent | typeof DONE;
type InputItem = OpenAI.Responses.ResponseInputItem;
type OutputItem = OpenAI.Responses.ResponseOutputItem;

/** The `native` of a text or a call. */
type ItemMark = Partial<Pick<OpenAI.Responses.ResponseOutputMessage, 'id' | 'phase'>>;

const CALL_IDS = /^[\w-]{1,64}$/;

export const protocol: Protocol<Event> = { writer, reader, sender: senderTo('/responses') };

function writer(target: Target): (request: Request) => OpenAI.Responses.ResponseCreateParamsStreaming {
  const itemsOf = oncePer((message: Message) => toItems(message, target));
  const toolsOf = oncePer((tools: readonly ToolSpec[]) =>
    tools.map(({ name, description, parameters }) => ({
      type: 'function' as const,
      name,
      description,
      parameters,
      strict: false,
    })),
  );
  const effort = effortFor(target, target.effort) as OpenAI.ReasoningEffort | undefined;
  const thinks = !target.plain && (target.thinking || effort);

  return ({ system, tools, messages }) => ({
    model: target.origin.model,
    stream: true,
    store: false,
    ...(thinks && { reasoning: { effort, summary: 'auto' }, include: ['reasoning.encrypted_content'] }),
    instructions: system.trim() ? system : undefined,
    tools: tools.length ? toolsOf(tools) : undefined,
    input: messages.flatMap(itemsOf),
  });
}

function toItems(message: Message, target: Target): InputItem[] {
  if (message.role === 'assistant') {
    const parts = partsFor(message, target);
    const reasoned = parts.some((part) => part.type === 'thinking');
    return parts.map((part) => partItem(part, reasoned));
  }
  const content = contentFor(message.content, target);
  if (message.role === 'user') return [{ type: 'message', role: 'user', content: content.map(inputContent) }];
  const output = content.some((part) => part.type === 'image') ? content.map(inputContent) : textOf(content);
  return [{ type: 'function_call_output', call_id: callId(message.callId, CALL_IDS), output }];
}

function inputContent(content: Content): OpenAI.Responses.ResponseInputText | OpenAI.Responses.ResponseInputImage {
  if (content.type === 'text') return { type: 'input_text', text: content.text };
  return { type: 'input_image', image_url: dataUrl(content), detail: 'auto' };
}

/** An item's id ties it to the reasoning before it, so one is refused without the other. */
function partItem(part: Part, reasoned: boolean): InputItem {
  if (part.type === 'thinking' || part.type === 'opaque') return part.native as InputItem;
  const mark = (part.native ?? {}) as ItemMark;
  const id = reasoned ? mark.id : undefined;
  if (part.type === 'call') {
    const call_id = callId(part.id, CALL_IDS);
    return { type: 'function_call', id, call_id, name: callName(part.name), arguments: toJson(part.input) };
  }
  const content = [{ type: 'output_text', text: part.text, annotations: [] }];
  return { type: 'message', role: 'assistant', id, phase: mark.phase, status: 'completed', content } as InputItem;
}

function reader(onDelta: (delta: Delta) => void): Reader<Event> {
  const items: OutputItem[] = [];
  let response: OpenAI.Responses.Response | undefined;
  return {
    read(event) {
      if (event === DONE) return;
      switch (event.type) {
        case 'response.output_text.delta':
          return onDelta({ type: 'text', text: event.delta });
        case 'response.reasoning_summary_part.added':
          return event.summary_index ? onDelta({ type: 'thinking', text: '\n\n' }) : undefined;
        case 'response.reasoning_summary_text.delta':
        case 'response.reasoning_text.delta':
          return onDelta({ type: 'thinking', text: event.delta });
        case 'response.function_call_arguments.delta':
          return onDelta({ type: 'arguments', text: event.delta });
        case 'response.output_item.added':
          return event.item.type === 'function_call' ? onDelta({ type: 'call', name: event.item.name }) : undefined;
        case 'response.output_item.done':
          return void items.push(event.item);
        case 'response.failed':
          throw new ServiceError(event.response.error);
        case 'response.completed':
        case 'response.incomplete':
          response = event.response;
      }
    },
    result() {
      if (!response) return undefined;
      const output = items.length ? items : (response.output ?? []);
      const refusal = output
        .flatMap((item) => (item.type === 'message' ? item.content : []))
        .find((content) => content.type === 'refusal')?.refusal;
      const { usage } = response;
      return {
        ...finishParts(output.map(toPart), refusal ? 'refusal' : stopOf(response)),
        usage: usageOf(usage?.input_tokens ?? 0, usage?.output_tokens ?? 0, usage?.input_tokens_details),
        note: refusal,
      };
    },
  };
}

function stopOf({ status, incomplete_details }: OpenAI.Responses.Response): StopReason {
  if (status !== 'incomplete') return 'end';
  return incomplete_details?.reason === 'content_filter' ? 'refusal' : 'length';
}

function toPart(item: OutputItem): Part | RawCall {
  switch (item.type) {
    case 'message': {
      const text = item.content.map((content) => (content.type === 'output_text' ? content.text : '')).join('');
      return { type: 'text', text, native: { id: item.id, phase: item.phase } satisfies ItemMark };
    }
    case 'reasoning': {
      const thoughts = item.summary?.length ? item.summary : (item.content ?? []);
      // Nothing is stored at the service, so an item that holds none of its reasoning cannot go back.
      const native = item.encrypted_content || item.content?.length ? item : undefined;
      return { type: 'thinking', text: thoughts.map(({ text }) => text).join('\n\n'), native };
    }
    case 'function_call':
      return { type: 'raw-call', id: item.call_id, name: item.name, json: item.arguments, native: { id: item.id } };
    default:
      return { type: 'opaque', native: item };
  }
}
