import { expect, test } from 'vitest';
import { fakeTool, startLoop } from '../support/loop.ts';
import { call } from '../support/served.ts';

test('a task of 1,000 steps finishes inside a window of 30,000 tokens', async () => {
  let made = 0;
  const script = ({ body }) => {
    if (!body.tools?.length) return 'A summary of the work so far.';
    return made < 1000 ? { thinking: 'hmm', text: 'On to the next.', ...call('read', { n: ++made }) } : 'finished';
  };
  const read = fakeTool('read', ({ n }) => `line of file ${n}\n`.repeat(20 + ((n * 37) % 400)));
  const loop = await startLoop(script, {
    tools: [read],
    maxSteps: 2000,
    maxCost: 1e6,
    contextWindow: 30_000,
    server: { contextWindow: 30_000 },
  });
  expect(await loop.send('never touch legacy/')).toEqual({ status: 'done', text: 'finished', steps: 1001 });
  expect(loop.server.rejections).toEqual([]);
  expect(loop.sent()).toContain('never touch legacy/');
  expect(loop.entries('compaction').length).toBeLessThan(100);
});
