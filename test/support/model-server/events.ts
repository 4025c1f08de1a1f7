import { randomBytes } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import type { ModelReply, ModelRequest, Wire } from '../model-server.ts';
import { sign } from './signatures.ts';

interface SseEvent {
  text: string;
  /** It carries a piece of text, thinking or arguments. */
  delta: boolean;
}

const ERROR_TYPES = {
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};
const ANTHROPIC_STOPS = {
  end: 'end_turn',
  calls: 'tool_use',
  length: 'max_tokens',
  pause: 'pause_turn',
  refusal: 'refusal',
  window: 'model_context_window_exceeded',
  invalid: 'schema_enforcement_failed',
};
const CHAT_STOPS = { calls: 'tool_calls', length: 'length', window: 'length', refusal: 'content_filter' };
const INCOMPLETE = { length: 'max_output_tokens', window: 'max_output_tokens', refusal: 'content_filter' };

const newId = (prefix: string) => `${prefix}_${randomBytes(8).toString('hex')}`;
const named = (type: string, fields: object = {}, delta = false): SseEvent => ({
  text: `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`,
  delta,
});

export function errorBody(wire: Wire, status: number, message = STATUS_CODES[status] ?? 'Overloaded') {
  const error = { type: ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error'), message };
  return wire === 'anthropic' ? { type: 'error', error } : { error };
}

export function errorEvent(wire: Wire, error = { type: 'overloaded_error', message: 'Overloaded' }): string {
  if (wire === 'anthropic') return named('error', { error }).text;
  if (wire === 'chat') return `data: ${JSON.stringify({ error })}\n\n`;
  return named('response.failed', { response: { status: 'failed', error: { ...error, code: error.type } } }).text;
}

export function eventsFor({ wire, body }: ModelRequest, reply: ModelReply, tokens: number): SseEvent[] {
  const { thinking, text, chunk = Infinity } = reply;
  const calls = (reply.calls ?? []).map(
    ({ name, input = {}, id = newId(wire === 'anthropic' ? 'toolu' : 'call') }) => ({
      id,
      name,
      json: typeof input === 'string' ? input : JSON.stringify(input),
    }),
  );
  const written = [thinking, text, ...calls.map((call) => call.json)].join('');
  const usage = { input: tokens, output: Math.ceil(written.length / 4), cacheRead: 0, ...reply.usage };
  const stop = reply.stop ?? (calls.length ? 'calls' : 'end');
  const pieces = (whole: string) => whole.match(new RegExp(chunk < Infinity ? `.{1,${chunk}}` : '.+', 'gsu')) ?? [];
  return [...{ anthropic, chat, responses }[wire](body, { thinking, text, calls, usage, stop, pieces })];
}

function* anthropic(body, { thinking, text, calls, usage, stop, pieces }) {
  let index = 0;
  function* block(start: object, type: string, field: string, whole: string, last?: object) {
    yield named('content_block_start', { index, content_block: start });
    for (const piece of pieces(whole)) {
      yield named('content_block_delta', { index, delta: { type, [field]: piece } }, true);
    }
    if (last) yield named('content_block_delta', { index, delta: last });
    yield named('content_block_stop', { index: index++ });
  }
  const counts = { input_tokens: usage.input, cache_read_input_tokens: usage.cacheRead, output_tokens: 1 };
  const message = { id: newId('msg'), type: 'message', role: 'assistant', model: body.model, content: [] };
  yield named('message_start', { message: { ...message, stop_reason: null, usage: counts } });
  if (thinking !== undefined) {
    const signed = { type: 'signature_delta', signature: sign(body, thinking) };
    yield* block({ type: 'thinking', thinking: '', signature: '' }, 'thinking_delta', 'thinking', thinking, signed);
  }
  if (text !== undefined) yield* block({ type: 'text', text: '' }, 'text_delta', 'text', text);
  for (const { id, name, json } of calls) {
    yield* block({ type: 'tool_use', id, name, input: {} }, 'input_json_delta', 'partial_json', json);
  }
  const details = stop === 'refusal' ? { type: 'refusal', category: null, explanation: 'A scripted refusal.' } : null;
  yield named('message_delta', {
    delta: { stop_reason: ANTHROPIC_STOPS[stop], stop_sequence: null, stop_details: details },
    usage: { output_tokens: usage.output },
  });
  yield named('message_stop');
}

function* chat(body, { thinking = '', text = '', calls, usage, stop, pieces }) {
  const head = { id: newId('chatcmpl'), object: 'chat.completion.chunk', created: 0, model: body.model };
  const data = (fields: object, delta = false) => ({
    text: `data: ${JSON.stringify({ ...head, ...fields })}\n\n`,
    delta,
  });
  const change = (delta: object, isDelta = true) =>
    data({ choices: [{ index: 0, delta, finish_reason: null }] }, isDelta);
  yield change({ role: 'assistant', content: '' }, false);
  for (const piece of pieces(thinking)) yield change({ reasoning_content: piece });
  for (const piece of pieces(text)) yield change({ content: piece });
  for (const [index, { id, name, json }] of calls.entries()) {
    yield change({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] }, false);
    for (const piece of pieces(json)) yield change({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  yield data({ choices: [{ index: 0, delta: {}, finish_reason: CHAT_STOPS[stop] ?? 'stop' }] });
  if (body.stream_options?.include_usage) {
    const prompt_tokens = usage.input + usage.cacheRead;
    const counts = { prompt_tokens, completion_tokens: usage.output, total_tokens: prompt_tokens + usage.output };
    yield data({ choices: [], usage: { ...counts, prompt_tokens_details: { cached_tokens: usage.cacheRead } } });
  }
  yield { text: 'data: [DONE]\n\n', delta: false };
}

function* responses(body, { thinking, text, calls, usage, stop, pieces }) {
  const output = [];
  const itemId = (prefix: string) =>
    newId(prefix) + (output.at(-1)?.type === 'reasoning' ? `_after_${output.at(-1).id}` : '');
  function* item(start, kind: string, whole: string, end: object) {
    const place = { output_index: output.length, item_id: start.id, content_index: 0, summary_index: 0 };
    yield named('response.output_item.added', { output_index: output.length, item: start });
    for (const delta of pieces(whole)) yield named(`response.${kind}.delta`, { ...place, delta }, true);
    output.push({ ...start, ...end });
    yield named('response.output_item.done', { output_index: output.length - 1, item: output.at(-1) });
  }
  const response = { id: newId('resp'), object: 'response', created_at: 0, model: body.model };
  yield named('response.created', { response: { ...response, status: 'in_progress', output: [] } });
  if (thinking !== undefined) {
    const id = newId('rs');
    yield* item({ type: 'reasoning', id, summary: [] }, 'reasoning_summary_text', thinking, {
      summary: [{ type: 'summary_text', text: thinking }],
      encrypted_content: `sealed-${id}`,
    });
  }
  if (text !== undefined) {
    yield* item({ type: 'message', id: itemId('msg'), role: 'assistant', content: [] }, 'output_text', text, {
      status: 'completed',
      phase: calls.length ? 'commentary' : 'final_answer',
      content: [{ type: 'output_text', text, annotations: [] }],
    });
  }
  for (const { id, name, json } of calls) {
    const start = { type: 'function_call', id: itemId('fc'), call_id: id, name, arguments: '' };
    yield* item(start, 'function_call_arguments', json, { status: 'completed', arguments: json });
  }
  const reason = INCOMPLETE[stop];
  const status = reason ? 'incomplete' : 'completed';
  const input_tokens = usage.input + usage.cacheRead;
  const counts = { input_tokens, output_tokens: usage.output, total_tokens: input_tokens + usage.output };
  yield named(`response.${status}`, {
    response: {
      ...response,
      status,
      output,
      incomplete_details: reason ? { reason } : null,
      usage: { ...counts, input_tokens_details: { cached_tokens: usage.cacheRead } },
    },
  });
}
