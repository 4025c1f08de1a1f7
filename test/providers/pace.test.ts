import { afterEach, expect, test, vi } from 'vitest';
import { createPace } from '../../src/providers/pace.ts';
import { joined, setUp, WIRES } from './support.ts';

afterEach(() => void vi.useRealTimers());

/** After which of these deltas the reader rests, if it waits for each so long and then works on it so long. */
async function restsIn(types, waitMs, workMs = 0) {
  vi.useFakeTimers({ toFake: ['performance'] });
  const pace = createPace(new AbortController().signal);
  const rests = [];
  for (const [index, type] of types.entries()) {
    vi.advanceTimersByTime(waitMs);
    pace.note({ type, text: 'x' });
    vi.advanceTimersByTime(workMs);
    if (await pace.restIfDue()) rests.push(index);
  }
  return rests;
}

test('only a long trickle of words is rested on, and never a backlog', async () => {
  expect(await restsIn([...Array(21).fill('text'), 'thinking', 'call', 'arguments'], 5)).toEqual([20, 21]);
  expect(await restsIn(Array(100).fill('text'), 0, 5)).toEqual([]);
});

test.each(WIRES)('a trickle arrives whole over %s, and a stop during a rest ends it', async (api) => {
  const text = 'Each 漢字 counts. '.repeat(8);
  const { ask, deltas } = await setUp(api, () => ({ text, chunk: 2, delayMs: 4 }));
  expect(joined((await ask()).parts, 'text')).toBe(text);
  expect(joined(deltas, 'text')).toBe(text);

  const turn = new AbortController();
  let count = 0;
  const onDelta = () => ++count === 25 && setImmediate(() => turn.abort(new Error('stopped')));
  await expect(ask(undefined, { signal: turn.signal, onDelta })).rejects.toThrow('stopped');
});
