import { expect, test } from 'vitest';
import { FAKE_KEY, runProgram, startProgram } from '../support/program.ts';
import { serve } from '../support/served.ts';
import { keys } from '../support/terminal.ts';

test('an OpenAI key alone is enough, and a dropped stream doubles no text', async () => {
  const server = await serve([{ text: 'the answer', chunk: 2, fault: 'drop' }, 'the answer'], { key: FAKE_KEY });
  const env = { OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: FAKE_KEY };
  expect(await runProgram(['-p', 'hello'], { env })).toMatchObject({ code: 0, stdout: 'the answer\n' });
  expect(server.requests[1]).toMatchObject({ wire: 'responses', body: { model: 'gpt-6.2-sol' } });
});

test('Ctrl+C ends the wait for a retry, and the conversation goes on with another model', async () => {
  const server = await serve([{ status: 429, headers: { 'retry-after': '90' } }, 'all well']);
  const app = startProgram(['hello'], { url: server.url });
  await app.waitFor(/retry/i);
  app.type(keys.ctrl('c'));
  await app.waitFor((text) => !/retry/i.test(text));
  await app.submit('/model claude-sonnet-5-6');
  await app.waitFor(/sonnet-5-6.*context/);
  await app.submit('again');
  await app.waitFor('all well');
  expect(server.requests.map(({ body }) => body.model)).toEqual(['claude-opus-5-6', 'claude-sonnet-5-6']);
  await app.submit('/cost');
  await app.waitFor('Cache hit rate');
});
