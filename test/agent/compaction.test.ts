import { expect, test } from 'vitest';
import { compact } from '../../src/agent/compaction.ts';
import { todoTool } from '../../src/tools/todo.ts';
import { fakeTool, startLoop } from '../support/loop.ts';
import { call } from '../support/served.ts';

const isSummary = (request) => !request.body.tools?.length;
const read = fakeTool('read', ({ n, size = 3000 }) => `output ${n} ${'lorem ipsum '.repeat(size / 12)}`);

/** A model that makes `steps` calls and then answers. */
function worker(steps: number, { summary = 'A SUMMARY', words = '', size } = {}) {
  let made = 0;
  return (request) => {
    if (isSummary(request)) return summary;
    return made < steps ? { thinking: 'hmm', text: words, ...call('read', { n: ++made, size }) } : 'finished';
  };
}

test('old tool output goes first, with no summary while that is enough', async () => {
  const loop = await startLoop(worker(40), { tools: [read], contextWindow: 30_000, server: { contextWindow: 30_000 } });
  expect((await loop.send('go')).status).toBe('done');
  expect(loop.server.rejections).toEqual([]);
  expect(loop.entries('compaction')).toEqual([{ type: 'compaction', kept: expect.any(Number) }]);
  expect(loop.sent()).not.toContain('output 1 lorem');
  expect(loop.sent()).toContain('output 40 lorem');
  expect(JSON.stringify(loop.store.getState().history)).toContain('output 1 lorem');
});

test('a long task finishes in a small window, and compacts rarely', async () => {
  const options = { tools: [read], contextWindow: 12_000, server: { contextWindow: 12_000 } };
  const loop = await startLoop(worker(150, { words: 'A note on the way. '.repeat(10), size: 600 }), options);
  expect(await loop.send('go')).toMatchObject({ status: 'done', steps: 151 });
  expect(loop.server.rejections).toEqual([]);
  expect(loop.entries('compaction').length).toBeLessThan(12);
  expect(loop.sent()).toContain('A SUMMARY');
});

test('code carries over what the summary leaves out, and the model hears its surroundings again', async () => {
  const skill = { ...fakeTool('skill'), run: async () => ({ content: 'ALWAYS USE TABS', keep: true }) };
  const plan = call('todo', { items: [{ text: 'port the parser', status: 'pending' }] });
  const script = [plan, call('skill'), call('read', { n: 1, size: 9000 }), 'ok', 'nothing much', 'ok'];
  const loop = await startLoop(script, { tools: [todoTool, skill, read], facts: () => ({ rules: 'THE HOUSE RULES' }) });
  await loop.send('never touch legacy/');
  loop.store.append({
    type: 'checkpoint',
    changes: [{ path: '/project/parser.ts', before: {}, after: { kind: 'file' } }],
  });
  loop.store.dispatch({ type: 'jobs', jobs: [{ id: 3, command: 'npm run dev' }] });
  await loop.chore('/compact', (turn) => compact(turn, { focus: 'the parser' }));
  await loop.send('go on');
  expect(loop.sent(-2)).toContain('Pay most attention to: the parser');
  expect(loop.sent()).not.toContain('lorem');
  for (const kept of [
    'never touch legacy/',
    'port the parser',
    '/project/parser.ts',
    'job 3: npm run dev',
    'ALWAYS USE TABS',
    'THE HOUSE RULES',
    'nothing much',
  ]) {
    expect(loop.sent()).toContain(kept);
  }
});

test.each([
  ['is empty', { text: ' ' }],
  ['fails', { status: 400, message: 'no' }],
  ['is far too long', 'word '.repeat(20_000)],
])('the task goes on when the summary %s', async (_, summary) => {
  const options = { tools: [read], contextWindow: 6000, server: { contextWindow: 6000 } };
  const loop = await startLoop(worker(25, { summary, words: 'word '.repeat(200), size: 240 }), options);
  expect((await loop.send('THE TASK')).status).toBe('done');
  expect(loop.server.rejections).toEqual([]);
  expect(loop.entries('compaction').some((entry) => entry.summary)).toBe(true);
  expect(loop.sent()).toContain('THE TASK');
});

test('a history far beyond the real window is made to fit, in pieces', async () => {
  const first = await startLoop(worker(30, { words: 'word '.repeat(700), size: 600 }), { tools: [read] });
  await first.send('THE TASK');
  const loop = await startLoop(worker(0), {
    tools: [read],
    log: first.store.getState().log,
    server: { contextWindow: 8000 },
  });
  expect(await loop.send('go on')).toMatchObject({ status: 'done', text: 'finished' });
  expect(loop.server.requests.filter(isSummary).length).toBeGreaterThan(1);
  expect(loop.sent()).toContain('THE TASK');
});

test('a window too small for the system prompt fails at once, and names it', async () => {
  const loop = await startLoop(() => 'ok', { system: 'rule '.repeat(2000), contextWindow: 2000 });
  expect(await loop.send('go')).toMatchObject({
    status: 'failed',
    text: expect.stringContaining('system prompt and tools'),
  });
  expect(loop.server.requests).toHaveLength(0);
});

test('a service that calls everything too long is asked only a few times', async () => {
  const loop = await startLoop(() => ({ status: 400, message: 'prompt is too long' }), { tools: [read] });
  expect((await loop.send('go')).status).toBe('failed');
  expect(loop.server.requests.length).toBeLessThanOrEqual(8);
});

test('a message too large for the window is refused, and the conversation goes on', async () => {
  const loop = await startLoop(worker(0), { tools: [read], contextWindow: 8000, server: { contextWindow: 8000 } });
  expect((await loop.send('word '.repeat(20_000))).text).toContain('Your message takes about');
  expect((await loop.send('something short')).status).toBe('done');
  expect(loop.server.rejections).toEqual([]);
});

test('an interrupt ends a compaction, and changes nothing', async () => {
  const loop = await startLoop(['one', { text: 'a summary', chunk: 2, fault: 'stall' }]);
  await loop.send('go');
  const compacting = loop.chore('/compact', (turn) => compact(turn, { focus: '' }));
  await expect.poll(() => loop.server.requests.length).toBe(2);
  loop.interrupt();
  await compacting;
  expect(loop.entries('compaction')).toEqual([]);
});

test('no request follows a summary that uses up the money', async () => {
  const summary = { text: 'A SUMMARY', usage: { input: 1e6 } };
  const script = worker(30, { summary, words: 'word '.repeat(400), size: 120 });
  const loop = await startLoop(script, { tools: [read], contextWindow: 6000, maxCost: 1 });
  loop.answerWith();
  expect((await loop.send('go')).status).toBe('stopped');
  expect(loop.server.requests.findIndex(isSummary)).toBe(loop.server.requests.length - 1);
});

test('long instructions do not make every step compact', async () => {
  const facts = () => ({ rules: 'rule '.repeat(6000) });
  const loop = await startLoop(worker(6), { tools: [read], contextWindow: 8000, facts });
  expect(await loop.send('go')).toMatchObject({ status: 'failed', text: expect.stringContaining('AGENTS.md') });
  expect(loop.server.requests.filter(isSummary)).toEqual([]);
});

test.each(['lorem ', '漢字'])('the model reads all of many large results in a small window: %s', async (word) => {
  const big = fakeTool('big', ({ n }) => `result ${n} ${word.repeat(20_000)}`);
  const wide = { calls: Array.from({ length: 8 }, (_, n) => ({ name: 'big', input: { n } })) };
  const loop = await startLoop([wide, 'done'], { tools: [big], contextWindow: 16_000 });
  expect((await loop.send('go')).text).toBe('done');
  expect(loop.sent().match(/result \d/g)).toHaveLength(8);
  expect(loop.server.requests[1].bytes / 3).toBeLessThan(8000);
});

test('summaries of CJK text fit the window', async () => {
  const script = worker(12, { summary: '摘要'.repeat(5000), words: '漢字'.repeat(500), size: 120 });
  const loop = await startLoop(
    (request) => {
      const reply = script(request);
      return { ...(reply.calls ? reply : { text: reply }), usage: { input: Math.ceil(request.bytes / 3) } };
    },
    { tools: [read], contextWindow: 8000 },
  );
  expect((await loop.send('任务'.repeat(1500))).status).toBe('done');
  expect(Math.max(...loop.server.requests.map(({ bytes }) => bytes / 3))).toBeLessThan(8000);
  expect(loop.entries('compaction').length).toBeLessThan(6);
});

test('a message that fits the window is sent, though it is beyond compactAt', async () => {
  const loop = await startLoop(worker(0), { tools: [read] });
  loop.parts.compactAt = 2000;
  expect((await loop.send('word '.repeat(5000))).status).toBe('done');
  expect(loop.server.requests).toHaveLength(1);
});

test('the prompt that a slash command stands for is carried over', async () => {
  const loop = await startLoop(['word '.repeat(500), 'a summary', 'ok']);
  await loop.send('THE REAL TASK', { shown: '/task' });
  await loop.chore('/compact', (turn) => compact(turn, { focus: '' }));
  await loop.send('go on');
  expect(loop.sent()).toMatch(/THE REAL TASK.*a summary/);
});
