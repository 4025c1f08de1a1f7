import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeTool, startLoop } from '../support/loop.ts';

const step = fc.record({
  thinking: fc.boolean(),
  text: fc.constantFrom('', '\n', 'some words'),
  calls: fc.integer({ min: 0, max: 3 }),
  meanwhile: fc.constantFrom('nothing', 'steer', 'mode', 'interrupt the stream', 'interrupt a call', 'overload'),
});

/** The request as one flat list of blocks, less its cache markers. */
function blocksOf({ body }) {
  const { system, tools, messages } = JSON.parse(
    JSON.stringify(body, (key, value) => (key === 'cache_control' ? undefined : value)),
  );
  return [system, tools, ...messages.flatMap(({ role, content }) => content.map((block) => ({ role, block })))];
}

test('each request extends the last, through interrupts, steering, retries and changes of mode', async () => {
  const property = fc.property(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
    let planning = false;
    const script = ({ index }) => {
      if (!steps[index]) return 'done';
      const { thinking, text, calls, meanwhile } = steps[index];
      if (meanwhile === 'steer') void loop.send(`steer ${index}`);
      if (meanwhile === 'mode') planning = !planning;
      if (meanwhile === 'overload') return { status: 529, headers: { 'retry-after-ms': '0' } };
      if (meanwhile === 'interrupt the stream') {
        void loop.until((state) => state.reply.length > 0).then(loop.interrupt);
        return { thinking: 'a thought', text: 'cut short', chunk: 3, fault: 'stall' };
      }
      const input = (n) => ({ n, index, stop: meanwhile === 'interrupt a call' });
      return {
        thinking: thinking ? `thought ${index}` : undefined,
        text,
        calls: Array.from({ length: calls }, (_, n) => ({ name: n === 1 ? 'write' : 'read', input: input(n) })),
      };
    };
    const run = ({ stop, n }) => `${stop ? loop.interrupt() : n}`;
    const facts = () => ({ mode: planning ? 'Plan mode is on.' : '' });
    const loop = await startLoop(script, { tools: [fakeTool('read', run), fakeTool('write', run)], facts });

    for (let turn = 0; loop.server.requests.length <= steps.length; turn++) await loop.send(`turn ${turn}`);

    expect(loop.server.rejections).toEqual([]);
    const requests = loop.server.requests.map(blocksOf);
    for (const [index, earlier] of requests.slice(0, -1).entries()) {
      expect(requests[index + 1].slice(0, earlier.length)).toEqual(earlier);
    }
  });
  await fc.assert(property, { seed: 20270105, numRuns: 25 });
});
