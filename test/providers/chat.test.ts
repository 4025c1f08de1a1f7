import { expect, test } from 'vitest';
import { answered, callsOf, chatStream, result, setUp, user } from './support.ts';

const fragment = (index, id, name, json) => ({ tool_calls: [{ index, id, function: { name, arguments: json } }] });
const ONE = '{"a":1}';
const TWO = '{"a":2}';
const _ = undefined;

test.each([
  ['no id', [fragment(0, _, 'add', ONE), fragment(1, _, 'add', TWO)], [1, 2]],
  ['index 0 for all', [fragment(0, 'x', 'add', ONE), fragment(0, 'y', 'add', TWO)], [1, 2]],
  ['no index', [fragment(_, 'x', 'add', ONE), fragment(_, 'y', 'add', TWO)], [1, 2]],
  ['neither', [fragment(_, _, 'add', ONE), fragment(_, _, 'add', TWO)], [1, 2]],
  ['index 0 and no arguments', [fragment(0, 'x', 'add', ''), fragment(0, 'y', 'add', '')], [_, _]],
  ['index 0, in pieces', [fragment(0, 'x', 'add', ONE), fragment(0, 'y', 'add', ''), fragment(0, _, _, TWO)], [1, 2]],
  ['a new id on each fragment', [fragment(0, 'x', 'add', '{"a"'), fragment(0, 'y', _, ':1}')], [1]],
  [
    'a new id and the name again',
    [fragment(0, 'x', 'add', ''), fragment(0, 'y', 'add', '{"a"'), fragment(0, 'z', 'add', ':1}')],
    [1],
  ],
  ['an empty id and name later', [fragment(0, 'x', 'add', '{"a"'), fragment(0, '', '', ':1}')], [1]],
  [
    'the name after the id',
    [fragment(0, 'x', 'add', ONE), fragment(1, 'y', _, ''), fragment(1, _, 'add', TWO)],
    [1, 2],
  ],
  [
    'calls interleaved',
    [fragment(0, 'x', 'add', '{"a"'), fragment(1, 'y', 'add', TWO), fragment(0, _, _, ':1}')],
    [1, 2],
  ],
  ['arguments as an object', [fragment(0, 'x', 'add', { a: 1 })], [1]],
])('calls are told apart with %s, even after "stop"', async (_name, deltas, values) => {
  const reply = await (await setUp('chat', [chatStream(deltas, 'stop')])).ask();
  const calls = callsOf(reply);
  expect(calls.map(({ name, input, malformed }) => [name, input.a, malformed])).toEqual(
    values.map((a) => ['add', a, _]),
  );
  expect(new Set(calls.map((call) => call.id).filter(Boolean)).size).toBe(values.length);
  expect(reply.stop).toBe('calls');
});

test('[DONE] ends a reply that has no finish reason, unless a call is cut', async () => {
  const streams = [ONE, '{"a":'].map((json) => chatStream([fragment(0, 'x', 'add', json)], null));
  const { ask } = await setUp('chat', streams);
  expect((await ask()).stop).toBe('calls');
  await expect(ask()).rejects.toMatchObject({ remedy: 'retry' });
});

async function echoOf(deltas, model = 'some-model') {
  const { ask, server } = await setUp('chat', [chatStream([...deltas, fragment(0, 'abcdefghi', 'add', ONE)]), 'ok'], {
    model,
  });
  await ask([user('hello'), ...JSON.parse(JSON.stringify(answered(await ask())))]);
  const { role, tool_calls, ...rest } = server.requests[1].body.messages[2];
  return rest;
}

test('reasoning goes back in the field that it came in', async () => {
  expect(await echoOf([{ reasoning: 'a' }, { reasoning: 'b' }])).toEqual({ content: '', reasoning: 'ab' });
  expect(await echoOf([{ reasoning: 'a', reasoning_content: 'a' }])).toEqual({ content: '', reasoning_content: 'a' });
  const content = [{ type: 'thinking', thinking: [{ type: 'text', text: 'a' }] }];
  expect(await echoOf([{ content }])).toEqual({ content });
  expect(await echoOf([])).toEqual({ content: '' });
  expect(await echoOf([], 'kimi-k3')).toEqual({ content: '', reasoning_content: '' });
});

test("OpenRouter's reasoning details go back whole, with their signature", async () => {
  const detail = (fields) => ({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
  const sealed = { type: 'reasoning.encrypted', index: 0, data: 'x' };
  const echo = await echoOf([
    detail({ text: 'a', signature: '' }),
    detail({ text: 'b' }),
    detail({ signature: 's' }),
    { reasoning_details: [sealed] },
  ]);
  expect(echo.reasoning_details).toEqual([{ type: 'reasoning.text', index: 0, text: 'ab', signature: 's' }, sealed]);
});

test("Gemini gets its signature back, and a stand-in on another model's call", async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const first = chatStream([fragment(_, 'x', 'add', ONE), { tool_calls: [{ extra_content }] }], 'stop');
  const { ask, server } = await setUp('chat', [first, 'ok'], { model: 'gemini-3.8-flash' });
  const reply = await ask();
  await ask([user('hello'), ...answered({ ...reply, origin: { service: 'other' } }), ...answered(reply)]);
  const signatures = server.requests[1].body.messages.flatMap(
    (message) => message.tool_calls?.[0].extra_content.google ?? [],
  );
  expect(signatures).toEqual([{ thought_signature: 'skip_thought_signature_validator' }, extra_content.google]);
});

test('Mistral gets ids of nine characters, and no user message straight after a result', async () => {
  const { ask, server } = await setUp('chat', ['ok'], { model: 'mistral-large' });
  const parts = [{ type: 'call', id: 'toolu_0123456789', name: 'add', input: {} }];
  await ask([user('hello'), { role: 'assistant', parts, origin: {} }, result(parts[0].id, '5'), user('more')]);
  const { messages } = server.requests[0].body;
  expect(messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'assistant', 'user']);
  expect(messages[3].tool_call_id).toMatch(/^[a-zA-Z0-9]{9}$/);
});

test('usage is found inside a choice, where Moonshot puts it', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, cached_tokens: 6 };
  const chunk = { choices: [{ delta: { content: 'a' }, finish_reason: 'stop', usage }] };
  const { ask } = await setUp('chat', [{ raw: [`data: ${JSON.stringify(chunk)}\n\n`] }]);
  expect((await ask()).usage).toEqual({ input: 4, cacheRead: 6, cacheWrite: 0, output: 2 });
});

test('a server that cuts the prompt in silence is noticed, once', async () => {
  const cut = { text: 'a', stop: 'length', usage: { input: 4095, output: 1 } };
  const { ask } = await setUp('chat', ['whole', cut, cut]);
  const long = [user('word '.repeat(9600))];
  expect((await ask(long)).note).toBeUndefined();
  expect((await ask(long)).note).toMatch(/only 4095 of about 12002 tokens.*OLLAMA_CONTEXT_LENGTH/);
  expect((await ask(long)).note).toBeUndefined();
});
