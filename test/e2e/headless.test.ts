import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FAKE_KEY, runProgram, spawnProgram } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { bash, call, jsonLines, resultsIn, serve, stateFiles, wordsIn } from '../support/served.ts';

test('the answer goes to stdout and progress to stderr, with no control codes and no file left behind', async () => {
  const server = await serve([{ text: 'Looking.', ...bash('echo hi') }, 'The \x1b]0;evil\x07answer.']);
  const run = await runProgram(['-p', 'review this'], { url: server.url, stdin: '\ufeffthe piped diff\n' });
  expect(run).toMatchObject({ code: 0, stdout: 'The answer.\n', stderr: 'Looking.\n● bash echo hi\n' });
  expect(server.requests[0].turns.at(-1).text).toBe('review this\nthe piped diff\n');
  expect(server.requests[0].bytes).toBeLessThan(8000);
  expect(readdirSync(run.cwd)).toEqual([]);
});

test('--json gives one event a line, and the result last', async () => {
  const server = await serve([
    call('calculate', { expression: '6*7' }),
    { text: '42', usage: { input: 1000, output: 10 } },
  ]);
  const events = jsonLines((await runProgram(['-p', '--json', 'go'], server)).stdout);
  expect(events.map(({ type }) => type)).toEqual(['start', 'call', 'call_result', 'text', 'result']);
  expect(events.at(-1)).toMatchObject({
    status: 'done',
    text: '42',
    steps: 2,
    sessionId: events[0].sessionId,
    refused: [],
  });
  expect(events.at(-1).usage.input).toBeGreaterThan(1000);
  expect(events.at(-1).costUsd).toBeGreaterThan(0.004);
});

test('a question becomes a refusal that names the flag, and that flag allows it', async () => {
  const server = await serve((request) => (resultsIn(request).length > 0 ? 'ok' : bash('touch made')));
  const refused = await runProgram(['-p', '--json', '--mode', 'ask', 'go'], server);
  const result = jsonLines(refused.stdout).at(-1);
  expect([refused.code, result.status, existsSync(join(refused.cwd, 'made'))]).toEqual([4, 'refused', false]);
  expect(resultsIn(server.requests[1])[0]).toContain('nobody is there to ask');
  expect(refused.stderr).toContain(result.refused[0].flag);

  const [, rule] = result.refused[0].flag.match(/^--allow '(.*)'$/);
  const allowed = await runProgram(['-p', '--mode', 'ask', '--allow', rule, 'go'], server);
  expect([allowed.code, existsSync(join(allowed.cwd, 'made'))]).toEqual([0, true]);
});

test.each([
  ['a failure', 1, [], () => ({ status: 401 }), 'key'],
  ['a wrong flag', 2, ['--max-steps', '0'], () => 'ok', '--max-steps'],
  ['an unknown flag', 2, ['--nope'], () => 'ok', '--nope'],
  ['the step limit', 3, ['--max-steps', '2'], ({ index }) => bash(`echo ${index}`), 'limit of 2 steps'],
  ['a runaway', 3, [], () => bash('date; false'), 'going in circles'],
])('%s exits with %i and says why', async (_, code, flags, script, why) => {
  const run = await runProgram(['-p', '--mode', 'yolo', ...flags, 'go'], await serve(script));
  expect(run).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(why) });
});

test('with no key, the error names the variable', async () => {
  expect(await runProgram(['-p', 'go'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('ANTHROPIC_API_KEY'),
  });
});

test('SIGINT kills the command and exits with 130', async () => {
  const server = await serve([bash('touch started; sleep 100')]);
  const { child, exited, cwd } = spawnProgram(['-p', '--mode', 'yolo', 'go'], server);
  child.stdin.end();
  await expect.poll(() => existsSync(join(cwd, 'started')), { timeout: 20_000 }).toBe(true);
  child.kill('SIGINT');
  expect(await exited).toMatchObject({
    code: 130,
    stderr: expect.stringContaining('killed: touch started; sleep 100'),
  });
});

test('silent piped input is waited for, with a hint', async () => {
  const server = await serve(['ok']);
  const { child, exited, output } = spawnProgram(['-p'], server);
  await expect.poll(() => output.stderr, { timeout: 20_000 }).toContain('Waiting for the end of piped input');
  child.stdin.end('late words');
  expect((await exited).code).toBe(0);
  expect(wordsIn(server.requests[0])).toContain('late words');
});

test('the key reaches no command, request, transcript or log', async () => {
  const cwd = scratch({ 'notes.txt': `key=${FAKE_KEY}` });
  const server = await serve([bash('env; cat notes.txt'), call('read_file', { path: 'notes.txt' }), 'ok']);
  const run = await runProgram(['-p', '--json', '--debug', '--mode', 'yolo', 'see @notes.txt'], {
    url: server.url,
    cwd,
  });
  expect(resultsIn(server.requests[2])[0]).not.toContain('ANTHROPIC_API_KEY');
  expect(resultsIn(server.requests[2])[1]).toContain('key=[key]');
  // Undo's copy of the user's own file has to be exact.
  const kept = Object.entries(stateFiles(run.home)).filter(([file]) => !file.includes('/snapshots/'));
  expect(JSON.stringify([server.requests[2].body, run, kept]).includes(FAKE_KEY)).toBe(false);
  const [log] = Object.values(stateFiles(run.home, 'debug'));
  expect(jsonLines(log).filter(({ type }) => type === 'request')).toHaveLength(3);
});

test('the system prompt can be replaced and added to', async () => {
  const server = await serve(['ok']);
  const run = await runProgram(
    ['-p', '--system-prompt', 'Be a pirate.', '--append-system-prompt', 'Rhyme.', 'go'],
    server,
  );
  expect(server.requests[0].turns[0].text).toMatch(
    new RegExp(`^Be a pirate.\n\nWorking folder: ${run.cwd}.*Rhyme.$`, 's'),
  );
});

test('the demo needs no key, fixes its failing test, answers its question and cleans up', async () => {
  const temporary = scratch();
  const run = await runProgram(['--demo', '-p', '--json'], { env: { TMPDIR: temporary } });
  const results = jsonLines(run.stdout).filter(({ type }) => type === 'call_result');
  expect(run.code).toBe(0);
  expect(results.filter(({ outcome }) => outcome !== 'ok')).toEqual([
    expect.objectContaining({ text: expect.stringContaining('FAIL 3725') }),
  ]);
  expect(JSON.stringify(results)).toMatch(/pass 3725.*86400 seconds are right.*Saved as 1.0/);
  expect([readdirSync(run.cwd), readdirSync(temporary)]).toEqual([[], []]);
});

test('a prompt that names a slash command runs it, with the piped input', async () => {
  const server = await serve(['reviewed']);
  const home = scratch({ '.claude/commands/review.md': 'Review for $ARGUMENTS.' });
  const run = await runProgram(['-p', '/review races'], { url: server.url, home, stdin: 'THE DIFF' });
  expect(run).toMatchObject({ code: 0, stdout: 'reviewed\n' });
  expect(server.requests[0].turns.at(-1).text).toMatch(/Review for races.*THE DIFF/s);
  expect(await runProgram(['-p', '/clear'], server)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('screen'),
  });
});

test("each of a subagent's refused calls is listed once", async () => {
  const server = await serve([call('task', { prompt: 'dig' }), bash('touch a'), bash('touch b'), 'no luck', 'ok']);
  const run = await runProgram(['-p', '--json', '--mode', 'ask', 'go'], server);
  expect(
    jsonLines(run.stdout)
      .at(-1)
      .refused.map(({ what }) => what.slice(-7)),
  ).toEqual(['touch a', 'touch b']);
});
