import { expect, onTestFinished, test } from 'vitest';
import { sign } from './model-server/signatures.ts';
import { startModelServer } from './model-server.ts';

const user = (content) => ({ role: 'user', content });
const assistant = (...content) => ({ role: 'assistant', content });
const text = (value, more?) => ({ type: 'text', text: value, ...more });
const call = (id) => ({ type: 'tool_use', id, name: 'add', input: {} });
const result = (id) => ({ type: 'tool_result', tool_use_id: id, content: '5' });
const tool = (name, more?) => ({ name, input_schema: { type: 'object', ...more } });
const HI = user('hi');

async function rejectionOf(fields) {
  const server = await startModelServer(['ok']);
  onTestFinished(() => server.close());
  const body = JSON.stringify({ model: 'claude-opus-5-6', max_tokens: 2000, messages: [HI], ...fields });
  const headers = { 'anthropic-version': '2026-10-21' };
  const { status } = await fetch(`${server.url}/v1/messages`, { method: 'POST', headers, body });
  expect(status).toBe(server.rejections.length ? 400 : 200);
  return server.rejections[0];
}

test.each([
  [{ temperature: 1 }, /temperature/],
  [{ thinking: { type: 'enabled', budget_tokens: 1024 } }, /thinking.type/],
  [{ model: 'claude-haiku-4-5', output_config: { effort: 'low' } }, /effort/],
  [{ tool_choice: { type: 'any' } }, /forced/],
  [{ tools: [tool('a'), tool('a')] }, /unique/],
  [{ tools: [tool('a.b')] }, /pattern/],
  [{ tools: [tool('a', { anyOf: [] })] }, /union/],
  [{ messages: [HI, assistant(text('So'))] }, /prefill/],
  [{ messages: [HI, assistant(call('a')), HI] }, /without tool_result/],
  [{ messages: [HI, assistant(call('a')), user([text('x'), result('a')])] }, /without tool_result/],
  [{ messages: [user([result('a')])] }, /unexpected tool_use_id/],
  [{ messages: [HI, assistant(call('a:0')), user([result('a:0')])] }, /pattern/],
  [{ messages: [user([text('\n')])] }, /whitespace/],
  [{ messages: [user('\ud83d')] }, /surrogate/],
  [{ messages: [user(Array(5).fill(text('x', { cache_control: { type: 'ephemeral' } })))] }, /maximum of 4/],
])('%j is refused', async (fields, reason) => {
  expect(await rejectionOf(fields)).toMatch(reason);
});

test('thinking is bound to what came before it, and only the oldest or newest may be left out', async () => {
  const messages = [HI];
  for (const thinking of ['a', 'b', 'c']) {
    messages.push(assistant({ type: 'thinking', thinking, signature: sign({ messages }, thinking) }, text('So')), HI);
  }
  const without = (index) => ({ messages: messages.with(index, assistant(text('So'))) });
  for (const valid of [{ messages }, without(1), without(5)]) expect(await rejectionOf(valid)).toBeUndefined();
  for (const broken of [without(3), { messages, system: 'New' }, { messages: messages.with(2, user('changed')) }]) {
    expect(await rejectionOf(broken)).toMatch('bound to a different conversation');
  }
});
