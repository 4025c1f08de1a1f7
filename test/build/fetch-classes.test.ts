import { expect, test } from 'vitest';
import { runProgram } from '../support/program.ts';
import { serve } from '../support/served.ts';

test.each(['anthropic', 'chat', 'responses'])(
  "the bundle's Headers and Response carry a rate limit, a reply and an error on the %s wire",
  async (api) => {
    const server = await serve([
      { status: 429, headers: { 'retry-after': '0' } },
      { calls: [{ name: 'get_current_time' }] },
      { status: 400, message: 'the moon is full' },
    ]);
    const url = api === 'anthropic' ? server.url : `${server.url}/v1`;
    const run = await runProgram(['-p', '--api', api, '--base-url', url, '-m', 'some-model', 'go']);
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('the moon is full') });
    expect(server.requests.at(-1)?.turns.at(-1)?.role).toBe('result');
  },
);
