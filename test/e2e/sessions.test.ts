import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { killAndResume } from '../support/crashes.ts';
import { runProgram, startProgram } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { bash, serve, stateFiles, wordsIn } from '../support/served.ts';

async function place(script) {
  const server = await serve(script);
  const where = { url: server.url, cwd: scratch(), home: scratch() };
  const saved = () => Object.keys(stateFiles(where.home, 'sessions'));
  return { server, where, saved, run: (...args) => runProgram(['-p', ...args], where) };
}

test('a resumed conversation extends the same request, and hears what has changed as a new message', async () => {
  const { server, where, run, saved } = await place([{ thinking: 'hmm', ...bash('echo hi') }, 'one', 'two']);
  await run('first');
  mkdirSync(join(where.cwd, '.git'));
  writeFileSync(join(where.cwd, '.git/HEAD'), 'ref: refs/heads/feature\n');
  writeFileSync(join(where.cwd, 'AGENTS.md'), 'Use tabs.');
  expect((await run('-c', 'second')).stdout).toBe('two\n');
  const [, before, after] = server.requests;
  expect(after.turns.slice(0, before.turns.length)).toEqual(before.turns);
  expect(after.turns.at(-1).text).toMatch(/on feature.*Use tabs.*second/s);
  expect(JSON.stringify(after.body)).toContain('hmm');
  expect(server.rejections).toEqual([]);
  expect(saved().map((file) => statSync(file).mode & 0o777)).toEqual([0o600]);
});

test('after a SIGKILL at a random moment, every finished step is there', () => killAndResume(3));

test('a torn last line costs only that line', async () => {
  const { server, run, saved } = await place(() => 'ok');
  await run('first');
  appendFileSync(saved()[0], '{"type":"message","mess');
  await run('-c', 'second');
  await run('-c', 'third');
  expect(wordsIn(server.requests[2])).toMatch(/first.*second.*third/s);
});

test('a file from a newer version is refused and left as it is', async () => {
  const { run, saved } = await place(['ok']);
  await run('first');
  const newer = readFileSync(saved()[0], 'utf8').replace('"version":1', '"version":2');
  writeFileSync(saved()[0], newer);
  expect(await run('-c', 'second')).toMatchObject({ code: 2, stderr: expect.stringContaining('newer coding-agent') });
  expect(readFileSync(saved()[0], 'utf8')).toBe(newer);
});

test('where nothing can be saved, the agent says so once and works', async () => {
  const server = await serve([bash('echo $((6 * 7))'), 'done']);
  const home = scratch({ '.local': 'a file, so that no folder can be made here' });
  const run = await runProgram(['-p', 'go'], { url: server.url, home });
  expect(run).toMatchObject({ code: 0, stdout: 'done\n' });
  expect(run.stderr.match(/conversation cannot be saved/g)).toHaveLength(1);
  expect(wordsIn(server.requests[1])).toContain('42');
});

test('a second agent on an open conversation gets a copy; the picker, /fork, /export and /clear work', async () => {
  const { server, where, run, saved } = await place(({ index }) => `reply ${index}`);
  await run('the first topic');
  const [original] = saved();
  const app = startProgram(['-r'], where);
  await app.waitFor('the first topic');
  app.type('\r');
  await app.waitFor('reply 0');

  const text = readFileSync(original, 'utf8');
  expect((await run('-c', 'meanwhile')).stderr).toContain('open in another agent');
  expect(wordsIn(server.requests[1])).toContain('the first topic');
  await app.submit('/fork');
  await app.waitFor(() => saved().length === 3);
  await app.submit('in the fork');
  await app.waitFor('reply 2');
  expect(readFileSync(original, 'utf8')).toBe(text);

  await app.submit('/export chat.md');
  await app.waitFor('Exported to');
  expect(readFileSync(join(where.cwd, 'chat.md'), 'utf8')).toMatch(/the first topic.*reply 0.*in the fork.*reply 2/s);
  await app.submit('/clear');
  await app.waitFor((screen) => !screen.includes('reply 2'));
  await app.submit('a new topic');
  await app.waitFor('reply 3');
  expect(wordsIn(server.requests[3])).not.toContain('first topic');
  await app.submit('quit');
  await app.exited;
  expect(app.text()).toMatch(/To resume: coding-agent -r [\da-f-]{36}/);
});

test('a line of the wrong shape costs only that line, and instructions deleted meanwhile are taken back', async () => {
  const { server, where, run, saved } = await place(() => 'ok');
  writeFileSync(join(where.cwd, 'AGENTS.md'), 'Use tabs.');
  await run('first');
  rmSync(join(where.cwd, 'AGENTS.md'));
  appendFileSync(saved()[0], '{"type":"message"}\n{"type":"rewind"}\nnull\n');
  await run('-c', 'second');
  expect(wordsIn(server.requests[1])).toMatch(/first.*no longer applies.*AGENTS.md.*second/s);
});

test('/clear keeps the mode that the user has chosen since the start', async () => {
  const { where } = await place([]);
  const app = startProgram(['--mode', 'yolo'], where);
  await app.submit('/mode ask');
  await app.waitFor('· ask');
  await app.submit('!echo $((6 * 7))-old');
  await app.waitFor((screen) => screen.includes('42-old') && !screen.includes('Ctrl+C stops'));
  await app.submit('/clear');
  await app.waitFor((screen) => !screen.includes('42-old'));
  expect(app.text()).not.toContain('yolo');
});

test("after a resume, the model hears that the shell's state is gone", async () => {
  const { server, run } = await place([bash('export STAGE=test'), 'one', 'two']);
  await run('--mode', 'yolo', 'first');
  await run('-c', 'second');
  expect(server.requests.map((request) => wordsIn(request).includes('restarted'))).toEqual([false, false, true]);
});
