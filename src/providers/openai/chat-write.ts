import type { OpenAI } from 'openai/client';
import { type AssistantMessage, type Content, type Message, text, textOf } from '../../core/message.ts';
import { oncePer } from '../../core/once.ts';
import type { Request, ToolSpec } from '../../core/provider.ts';
import { toJson } from '../body.ts';
import { effortFor } from '../models.ts';
import { callId, callName, contentFor, dataUrl, partsFor } from '../replay.ts';
import type { Target } from '../wire.ts';
import type { Reasoning } from './chat-read.ts';

type ChatMessage = OpenAI.ChatCompletionMessageParam;

const CALL_IDS = /^.{1,40}$/;
/** Stands between two messages that a strict chat template will not take in a row. */
const BRIDGE: ChatMessage = { role: 'assistant', content: 'OK.' };
/** What Gemini takes in place of a signature, on a call that another model made. */
const UNSIGNED = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };

export function writer(target: Target): (request: Request) => OpenAI.ChatCompletionCreateParamsStreaming {
  const messagesOf = oncePer((message: Message) => toMessages(message, target));
  const toolsOf = oncePer((tools: readonly ToolSpec[]) =>
    tools.map(({ name, description, parameters }) => ({
      type: 'function' as const,
      function: { name, description, parameters },
    })),
  );
  const effort = effortFor(target, target.effort ?? (target.claude ? 'medium' : undefined));

  return ({ system, tools, messages }) => {
    const sent: ChatMessage[] = system.trim() ? [{ role: 'system', content: contentOf([text(system)], target) }] : [];
    const add = (message: ChatMessage) => {
      const previous = sent.at(-1)?.role;
      if (target.alternates && message.role === 'user' && (previous === 'user' || previous === 'tool'))
        sent.push(BRIDGE);
      sent.push(message);
    };
    // A result's images travel in a user message, which must wait until every call has its answer.
    const images: ChatMessage[] = [];
    for (const message of messages) {
      const [first, ...rest] = messagesOf(message);
      if (message.role !== 'result') images.splice(0).forEach(add);
      if (first) add(first);
      images.push(...rest);
    }
    images.forEach(add);
    return {
      model: target.origin.model,
      stream: true,
      ...(!target.plain && {
        stream_options: { include_usage: true },
        reasoning_effort: effort as OpenAI.ReasoningEffort,
      }),
      tools: tools.length ? toolsOf(tools) : undefined,
      messages: caches(target)
        ? sent.map((message, at) => (at && at < sent.length - 1 ? message : marked(message)))
        : sent,
    };
  };
}

/** Behind a gateway, Claude still caches only what is marked. */
const caches = ({ claude, plain }: Target) => claude && !plain;

function marked(message: ChatMessage): ChatMessage {
  if (!Array.isArray(message.content)) return message;
  const last = { ...message.content.at(-1), cache_control: { type: 'ephemeral' } };
  return { ...message, content: [...message.content.slice(0, -1), last] } as ChatMessage;
}

/** A string where that will do, since some servers take nothing else. Only a user message is ever given an image. */
function contentOf(content: Content[], target: Target) {
  if (!caches(target) && content.every((part) => part.type === 'text')) return textOf(content);
  return content.map((part) =>
    part.type === 'text' ? text(part.text) : { type: 'image_url', image_url: { url: dataUrl(part) } },
  ) as OpenAI.ChatCompletionContentPartText[];
}

function toMessages(message: Message, target: Target): ChatMessage[] {
  if (message.role === 'assistant') return assistantMessages(message, target);
  const content = contentFor(message.content, target);
  if (message.role === 'user') return [{ role: 'user', content: contentOf(content, target) }];

  const id = callId(message.callId, target.callIds ?? CALL_IDS);
  const words = content.map((part) => (part.type === 'text' ? part : text('[The image follows.]')));
  const images = content.filter((part) => part.type === 'image');
  const answer: ChatMessage = { role: 'tool', tool_call_id: id, content: contentOf(words, target) };
  if (!images.length) return [answer];
  return [answer, { role: 'user', content: contentOf([text(`The image from call ${id}:`), ...images], target) }];
}

function assistantMessages(message: AssistantMessage, target: Target): ChatMessage[] {
  const parts = partsFor(message, target);
  if (!parts.length) return [];
  const calls = parts.filter((part) => part.type === 'call');
  const unsigned = /^(models\/)?gemini-/.test(target.origin.model) && !calls.some((call) => call.native);
  const tool_calls = calls.map((call) => ({
    id: callId(call.id, target.callIds ?? CALL_IDS),
    type: 'function' as const,
    function: { name: callName(call.name), arguments: toJson(call.input) },
    ...(unsigned ? UNSIGNED : (call.native as object | undefined)),
  }));
  const content = textOf(parts);
  const thinking = target.reasoningField === 'refused' ? undefined : parts.find((part) => part.type === 'thinking');
  return [
    {
      role: 'assistant',
      content,
      ...(calls.length > 0 && { tool_calls }),
      ...(calls.length > 0 && target.reasoningField === 'required' && { reasoning_content: '' }),
      ...(thinking && reasoningFields(thinking.text, thinking.native as Reasoning, content)),
    },
  ];
}

function reasoningFields(thought: string, { field, details }: Reasoning, content: string): object {
  if (field !== 'content') return { ...(field && { [field]: thought }), reasoning_details: details };
  return { content: [{ type: 'thinking', thinking: [text(thought)] }, ...(content ? [text(content)] : [])] };
}
