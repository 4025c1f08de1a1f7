import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { answered, callsOf, joined, result, setUp, user, WIRES } from './support.ts';

const ADD = { name: 'add', input: { a: 2, b: '三' } };
const IMAGE = { type: 'image', mediaType: 'image/png', data: 'aW1hZ2U=' };
const CLAUDE = { service: 'elsewhere', model: 'claude-opus-5-6' };

describe.each(WIRES)('the %s wire', (wire) => {
  test('streams thinking, text and arguments, and sends them back as the service demands', async () => {
    const first = {
      thinking: 'Two sums.',
      text: 'Adding.',
      calls: [ADD, ADD],
      chunk: 3,
      usage: { input: 7, cacheRead: 90, output: 5 },
    };
    const { ask, deltas, server } = await setUp(wire, [first, 'Done.']);
    const reply = await ask();

    expect([joined(deltas, 'thinking'), joined(deltas, 'text')]).toEqual(['Two sums.', 'Adding.']);
    expect(joined(deltas, 'arguments')).toBe(JSON.stringify(ADD.input).repeat(2));
    expect(reply).toMatchObject({
      stop: 'calls',
      parts: [{ text: 'Two sums.' }, { text: 'Adding.' }, ADD, ADD],
      usage: { input: 7, cacheRead: 90, cacheWrite: 0, output: 5 },
    });
    const resumed = JSON.parse(JSON.stringify(answered(reply)));
    expect(await ask([user('hello'), ...resumed])).toMatchObject({ stop: 'end', parts: [{ text: 'Done.' }] });
    expect(JSON.stringify(server.requests[1].body)).toContain('Two sums.');
    expect(server.requests[1].turns.slice(-2)).toEqual(Array(2).fill({ role: 'result', text: '5' }));
  });

  test('leaves out a call that the output limit cut, and keeps the whole ones', async () => {
    const { ask } = await setUp(wire, [
      { calls: [ADD, { name: 'add', input: '{"a": 1, "b' }], stop: 'length' },
      { calls: [{ name: 'add', input: '' }], stop: 'length' },
    ]);
    expect(await ask()).toMatchObject({ stop: 'length', parts: [ADD] });
    expect(await ask()).toMatchObject({ stop: 'length', parts: [] });
  });

  test('marks arguments that are not a JSON object, and takes none as empty', async () => {
    const calls = ['{"a": }', '[1]', ''].map((input) => ({ name: 'add', input }));
    const { ask } = await setUp(wire, [{ calls }, 'ok']);
    const reply = await ask();
    expect(callsOf(reply).map((call) => [call.input, Boolean(call.malformed)])).toEqual([
      [{}, true],
      [{}, true],
      [{}, false],
    ]);
    await ask([user('hello'), ...answered(reply)]);
  });

  test.each(['drop', 'close', 'error', 'stall'])('asks for a retry when a call is ended by a %s', async (fault) => {
    const options = fault === 'stall' ? { idleTimeoutSeconds: 0.1 } : {};
    const { ask } = await setUp(wire, [{ calls: [ADD], chunk: 4, fault }], { options });
    await expect(ask()).rejects.toMatchObject({ remedy: 'retry' });
  });

  test('hangs up at once when aborted, and says no more', async () => {
    const { ask, server } = await setUp(wire, [{ text: 'abcdef', chunk: 1, fault: 'stall' }]);
    const controller = new AbortController();
    const onDelta = vi.fn(() => controller.abort());
    await expect(ask(undefined, { signal: controller.signal, onDelta })).rejects.toThrow();
    await expect.poll(() => server.requests[0].aborted).toBe(true);
    expect(onDelta).toHaveBeenCalledOnce();
  });

  test('survives an abort when the whole reply has already arrived', async () => {
    const { ask } = await setUp(wire, ['whole', 'next']);
    const controller = new AbortController();
    await expect(ask(undefined, { signal: controller.signal, onDelta: () => controller.abort() })).rejects.toThrow();
    expect((await ask()).stop).toBe('end');
  });

  test('reports a refusal', async () => {
    const { ask } = await setUp(wire, [{ text: 'I', stop: 'refusal' }]);
    expect((await ask()).stop).toBe('refusal');
  });

  test('sends a history with blank text, half an emoji, odd ids and thinking that led nowhere', async () => {
    const { ask, server } = await setUp(wire, [{ thinking: 'Hm.', stop: 'length' }, 'ok']);
    const id = `functions.add:0${'x'.repeat(70)}`;
    const call = { type: 'call', id, name: 'add<|channel|>', input: { 'k\ud83d': '\ud83d' } };
    await ask([
      user('hello'),
      ...answered(await ask()),
      user(' \n', IMAGE),
      { role: 'assistant', origin: CLAUDE, parts: [{ type: 'text', text: '\n' }, call] },
      { ...result(id, ''), outcome: 'error' },
      user('cut \ud83d, whole 😀, written \\ud83d'),
    ]);
    expect(server.rejections).toEqual([]);
    expect(server.requests[1].turns.at(-1).text).toBe('cut \ufffd, whole 😀, written \\ud83d');
  });

  test('sends the images in results, or a note to a model without vision', async () => {
    for (const [model, sees] of [
      ['some-model', true],
      ['gpt-oss-120b', false],
    ]) {
      const { ask, server } = await setUp(wire, [{ calls: [ADD, ADD] }, 'ok'], { model });
      await ask([user('hello'), ...answered(await ask(), IMAGE)]);
      const sent = JSON.stringify(server.requests[1].body);
      expect(sent.split(IMAGE.data).length - 1).toBe(sees ? 2 : 0);
      expect(sent.includes('cannot see images')).toBe(!sees);
    }
  });

  test('sends no empty list of tools and no blank system prompt', async () => {
    const { ask, server } = await setUp(wire, ['a']);
    await ask(undefined, { tools: [], system: '' });
    expect(server.requests[0].body.tools).toBeUndefined();
    expect(server.requests[0].turns).toEqual([{ role: 'user', text: 'hello' }]);
  });

  test('goes on after its thinking has been dropped', async () => {
    const { ask } = await setUp(wire, [{ thinking: 'Hm.', text: 'So.', calls: [ADD] }, 'ok']);
    const reply = await ask();
    const parts = reply.parts.filter((part) => part.type !== 'thinking');
    expect((await ask([user('rewritten'), ...answered({ ...reply, parts })])).stop).toBe('end');
  });
});

test('a conversation moves between services at any step, and thinking returns only to its own', async () => {
  let next = {};
  const models = [['anthropic'], ['chat', 'deepseek-v4-pro'], ['chat', 'mistral-large'], ['responses']];
  const services = await Promise.all(models.map(([wire, model]) => setUp(wire, () => next, model && { model })));
  const step = fc.record({
    service: fc.nat(services.length - 1),
    thinks: fc.boolean(),
    text: fc.constantFrom(undefined, '\n', 'Words.'),
    calls: fc.nat(2),
    steers: fc.boolean(),
  });
  const conversation = fc.property(fc.array(step, { minLength: 4, maxLength: 8 }), async (steps) => {
    const messages = [user('hello')];
    for (const { service, thinks, text, calls, steers } of steps) {
      next = { thinking: thinks ? `thought ${service}` : undefined, text, calls: Array(calls).fill(ADD) };
      const { ask, server } = services[service];
      messages.push(...answered(await ask(messages)));
      if (steers || !calls) messages.push(user('more'));
      expect(JSON.stringify(server.requests.at(-1).body)).not.toMatch(new RegExp(`thought [^${service}]`));
    }
  });
  await fc.assert(conversation, { seed: 5, numRuns: 15 });
  expect(services.flatMap(({ server }) => server.rejections)).toEqual([]);
});
