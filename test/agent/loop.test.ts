import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { fakeTool, startLoop } from '../support/loop.ts';
import { call, resultsIn } from '../support/served.ts';

const echo = fakeTool('echo', ({ text }) => `echo: ${text}`);
const forever = fakeTool(
  'wait',
  (_, { signal }) => new Promise((done) => signal.addEventListener('abort', () => done('cut'))),
);

describe('calls', () => {
  test('a result goes back to the model, whose answer ends the turn', async () => {
    const loop = await startLoop([call('echo', { text: 'hi' }), 'All done.'], { tools: [echo] });
    expect(await loop.send('go')).toEqual({ status: 'done', text: 'All done.', steps: 2 });
    expect(resultsIn(loop.server.requests[1])).toEqual(['echo: hi']);
    expect(loop.store.getState().activity.kind).toBe('idle');
  });

  test('calls that change nothing overlap, and one that writes runs alone in its place', async () => {
    const order = [];
    let meet: () => void;
    const met = new Promise<void>((resolve) => (meet = resolve));
    const read = fakeTool('read', async ({ n }) => {
      order.push(`start ${n}`);
      if (n === 1) await met;
      if (n === 2) meet();
      order.push(`end ${n}`);
      return `${n}`;
    });
    const write = fakeTool('write', async () => `${order.push('write')}`);
    const calls = [
      { name: 'read', input: { n: 1 } },
      { name: 'read', input: { n: 2 } },
      { name: 'write' },
      { name: 'read', input: { n: 3 } },
    ];
    const loop = await startLoop([{ calls }, 'ok'], { tools: [read, write] });
    await loop.send('go');
    expect(order).toEqual(['start 1', 'start 2', 'end 2', 'end 1', 'write', 'start 3', 'end 3']);
    expect(loop.server.rejections).toEqual([]);
  });

  test('an unknown tool, wrong or broken arguments and a failure each come back as an error', async () => {
    const strict = { ...echo, schema: z.object({ text: z.string() }) };
    const broken = fakeTool('broken', () => Promise.reject(new Error('the disk is on fire')));
    const calls = [
      { name: 'nope' },
      { name: 'echo', input: { text: 3 } },
      { name: 'echo', input: '{"text": oops}' },
      { name: 'broken' },
    ];
    const loop = await startLoop([{ calls }, 'ok'], { tools: [strict, broken] });
    expect((await loop.send('go')).status).toBe('done');
    expect(resultsIn(loop.server.requests[1])).toEqual([
      'There is no tool named nope. The tools are: echo, broken.',
      expect.stringMatching(/Wrong arguments for echo:.*expected string.*text/s),
      expect.stringContaining('The arguments could not be read'),
      'the disk is on fire',
    ]);
  });

  test('a result is at most 50,000 characters, and never empty', async () => {
    const tools = [fakeTool('big', () => `first${'x'.repeat(1e6)}last`), fakeTool('blank', () => ' \n')];
    const loop = await startLoop([call('big'), call('blank'), 'ok'], { tools });
    await loop.send('go');
    const [big, blank] = resultsIn(loop.server.requests[2]);
    expect(big.length).toBeLessThanOrEqual(50_000);
    expect(big).toMatch(/^first.*characters left out.*last$/s);
    expect(blank).toBe('(no output)');
  });

  test('an id that a service uses twice is made unique', async () => {
    const reply = (text) => ({ calls: [{ name: 'echo', id: 'same', input: { text } }] });
    const loop = await startLoop([reply('a'), reply('b'), 'ok'], { tools: [echo] });
    await loop.send('go');
    expect(loop.server.rejections).toEqual([]);
    expect(resultsIn(loop.server.requests[2])).toEqual(['echo: a', 'echo: b']);
  });
});

describe('stop reasons', () => {
  test.each([
    ['length', { text: 'half', stop: 'length' }, 'cut off'],
    ['an empty reply', { text: '\n' }, 'was empty'],
    ['pause', { text: 'still here', stop: 'pause' }, 'still here'],
  ])('after %s the turn goes on', async (_, first, told) => {
    const loop = await startLoop([first, 'whole'], { server: { strict: first.stop !== 'pause' } });
    expect(await loop.send('go')).toMatchObject({ status: 'done', text: 'whole' });
    expect(loop.server.requests[1].turns.at(-1).text).toContain(told);
  });

  test('a refusal fails the turn and keeps none of the reply', async () => {
    const loop = await startLoop([{ text: 'partial', stop: 'refusal' }, 'fine']);
    expect((await loop.send('go')).status).toBe('failed');
    await loop.send('something else');
    expect(loop.sent()).not.toContain('partial');
  });

  test('replies that stay empty fail the turn', async () => {
    const loop = await startLoop(() => ({ text: ' ' }));
    expect(await loop.send('go')).toMatchObject({ status: 'failed', steps: 4 });
  });
});

describe('faults', () => {
  const soon = { 'retry-after-ms': '1' };

  test('a retry doubles no text, and a half-received call never runs', async () => {
    let runs = 0;
    const write = fakeTool('write', () => `${++runs}`);
    const reply = { text: 'Writing.', calls: [{ name: 'write', input: { content: 'x'.repeat(50) } }], chunk: 5 };
    const loop = await startLoop([{ status: 529, headers: soon }, { ...reply, fault: 'drop' }, reply, 'ok'], {
      tools: [write],
    });
    const waits = [];
    loop.store.onEvent((event) => event.activity?.kind === 'retrying' && waits.push(loop.store.getState().reply));
    expect((await loop.send('go')).status).toBe('done');
    expect(waits).toEqual([[], []]);
    expect(runs).toBe(1);
    expect(loop.sent().match(/Writing/g)).toHaveLength(1);
  });

  test('retrying ends after eight attempts, and the message can be sent again without doubling', async () => {
    const loop = await startLoop(({ index }) => (index < 8 ? { status: 500, headers: soon } : 'ok'));
    expect(await loop.send('my words')).toMatchObject({
      status: 'failed',
      text: expect.stringContaining('8 attempts'),
    });
    expect((await loop.send('my words')).status).toBe('done');
    expect(loop.sent().match(/my words/g)).toHaveLength(1);
  });

  test('thinking that the service rejects is dropped for good', async () => {
    const rejection = { status: 400, message: 'messages.1.content.0: Invalid `signature` in `thinking` block' };
    const loop = await startLoop([{ thinking: 'hmm', text: 'one' }, rejection, 'two', 'three']);
    for (const words of ['a', 'b', 'c']) expect((await loop.send(words)).status).toBe('done');
    expect([1, 2, 3].map((index) => loop.sent(index).includes('hmm'))).toEqual([true, false, false]);
  });

  test('an image that the service rejects becomes a note', async () => {
    const rejection = { status: 400, message: 'messages.0.content.1.image.source.base64: Could not process image' };
    const loop = await startLoop([rejection, 'ok'], { server: { strict: false } });
    const result = await loop.send('look', { attached: [{ type: 'image', mediaType: 'image/png', data: 'AAAA' }] });
    expect(result.status).toBe('done');
    expect(loop.sent()).toContain('An image that the service refused');
  });
});

describe('interrupting', () => {
  test.each([
    ['streaming', { text: 'some words and more', chunk: 4, fault: 'stall' }, (state) => state.reply.length > 0],
    ['a retry wait', { status: 429, headers: { 'retry-after': '60' } }, (state) => state.activity.kind === 'retrying'],
    [
      'parallel calls',
      { calls: [{ name: 'wait' }, { name: 'wait' }, { name: 'write' }] },
      (state) => Object.keys(state.running).length === 2,
    ],
  ])('during %s starts nothing more, and the conversation goes on', async (_, first, reached) => {
    let writes = 0;
    const loop = await startLoop([first, 'next'], { tools: [forever, fakeTool('write', () => `${++writes}`)] });
    const turn = loop.send('go');
    await loop.until(reached);
    loop.interrupt();
    expect((await turn).status).toBe('interrupted');
    expect([loop.server.requests.length, writes]).toEqual([1, 0]);
    expect(await loop.send('again')).toMatchObject({ status: 'done', text: 'next' });
    expect(loop.server.rejections).toEqual([]);
  });

  test('a tool that ignores the signal cannot hold up the stop', async () => {
    const loop = await startLoop([call('deaf')], { tools: [fakeTool('deaf', () => new Promise(() => {}))] });
    const turn = loop.send('go');
    await loop.until((state) => Object.keys(state.running).length > 0);
    loop.interrupt();
    expect((await turn).status).toBe('interrupted');
  });

  test('queued messages come back unsent', async () => {
    const loop = await startLoop([call('wait')], { tools: [forever] });
    const turn = loop.send('go');
    await loop.until((state) => Object.keys(state.running).length > 0);
    void loop.send('and this');
    expect(loop.store.getState().queue).toEqual(['and this']);
    expect(loop.interrupt()).toEqual(['and this']);
    await turn;
    expect(JSON.stringify(loop.store.getState().log)).not.toContain('and this');
  });
});

test('a message sent during a turn reaches the model at its next step', async () => {
  const steer = fakeTool('steer', () => {
    void loop.send('use tabs');
    return 'ok';
  });
  const loop = await startLoop([call('steer'), 'done'], { tools: [steer] });
  expect((await loop.send('go')).steps).toBe(2);
  expect(loop.server.requests[1].turns.at(-1)).toEqual({ role: 'user', text: 'use tabs' });
});

describe('limits', () => {
  const busy = ({ index }) => ({ ...call('echo', { text: index }), usage: { input: 100_000, output: 0 } });

  test('the step limit pauses, a yes renews it and a no stops the turn', async () => {
    const loop = await startLoop(busy, { tools: [echo], maxSteps: 3 });
    const asked = loop.answerWith('y');
    expect(await loop.send('go')).toMatchObject({ status: 'stopped', steps: 6 });
    expect(asked.map((question) => question.flag)).toEqual(['--max-steps', '--max-steps']);
  });

  test('the cost limit counts one turn at a time', async () => {
    const loop = await startLoop(busy, { tools: [echo], maxCost: 1 });
    loop.answerWith();
    expect(await loop.send('go')).toMatchObject({
      status: 'stopped',
      steps: 3,
      text: expect.stringContaining('$1.20'),
    });
    expect((await loop.send('continue')).steps).toBe(3);
  });
});
