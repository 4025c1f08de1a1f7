import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runProgram, startProgram } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { answer, bash, resultsIn, serve } from '../support/served.ts';

const PROJECT_KEY = 'sk-ant-key-of-the-project';

test("a .env takes over nothing while the user has a key, and never enters a command's environment", async () => {
  const [own, other] = [await serve([bash('echo "[$APP_DB]"'), 'ok']), await serve([])];
  const cwd = scratch({ '.env': `ANTHROPIC_API_KEY=${PROJECT_KEY}\nANTHROPIC_BASE_URL=${other.url}\nAPP_DB=real\n` });
  expect((await runProgram(['-p', '--trust', '--mode', 'yolo', 'go'], { url: own.url, cwd })).code).toBe(0);
  expect(other.requests).toEqual([]);
  expect(resultsIn(own.requests[1])[0]).toContain('[]');
});

test('an endpoint from a project file gets no key from elsewhere', async () => {
  const server = await serve(['ok']);
  const cwd = scratch({ '.coding-agent/config.json': JSON.stringify({ baseUrl: server.url, api: 'anthropic' }) });
  const env = { ANTHROPIC_API_KEY: 'sk-the-users-own', CODING_AGENT_API_KEY: 'sk-the-users-other' };
  expect((await runProgram(['-p', '--trust', 'go'], { cwd, env })).code).toBe(0);
  expect(JSON.stringify(server.requests[0].headers)).not.toContain('the-users');
});

test('the question shows names and no values, holds the prompt back, and comes again only after a change', async () => {
  const server = await serve(({ index }) => `reply ${index}`, { key: PROJECT_KEY });
  const dotenv = `\ufeffANTHROPIC_API_KEY="${PROJECT_KEY}"\r\n\r\nexport ANTHROPIC_BASE_URL=${server.url}\r\n`;
  const where = { cwd: scratch({ '.env': dotenv }), home: scratch() };
  const app = startProgram(['hello'], where);
  expect(await app.waitFor('Trust this folder?')).toContain('ANTHROPIC_API_KEY');
  expect(server.requests).toEqual([]);
  await answer(app, 'Trust this folder?', 'y');
  await app.waitFor('reply 0');
  expect(app.raw).not.toContain(PROJECT_KEY);

  expect((await runProgram(['-p', 'again'], where)).stdout).toBe('reply 1\n');
  writeFileSync(join(where.cwd, '.env'), `${dotenv}ANTHROPIC_MODEL=other\n`);
  expect(await runProgram(['-p', 'again'], where)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--trust'),
  });
});
