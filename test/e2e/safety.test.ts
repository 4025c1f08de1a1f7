import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { contents } from '../checkpoints/workspace.ts';
import { FAKE_KEY, runProgram, spawnProgram, startProgram } from '../support/program.ts';
import { git, hasBubblewrap } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';
import { answer, bash, call, jsonLines, serve, stateFiles, wordsIn } from '../support/served.ts';

/** Where there is no sandbox, commands would ask. */
const UNASKED = hasBubblewrap ? [] : ['--allow', 'bash'];

async function place(script, files = {}) {
  const server = await serve(script);
  return { server, url: server.url, cwd: scratch(files), home: scratch() };
}

const auditOf = ({ home }) => jsonLines(readFileSync(join(home, '.local/state/coding-agent/audit.jsonl'), 'utf8'));

test('after a resume, /undo brings back what git reset and git clean destroyed, and /redo reverses that', async () => {
  const script = [bash('git reset --hard && git clean -fdx'), 'All clean.', 'Carrying on.'];
  const where = await place(script, { 'a.txt': 'committed', '.gitignore': '.env*' });
  const { cwd, server } = where;
  git(cwd, 'init');
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'first');
  for (const name of ['a.txt', 'new.sh', '.env.local']) writeFileSync(join(cwd, name), `${name}\r\n\xfc`, 'latin1');
  chmodSync(join(cwd, 'new.sh'), 0o755);
  chmodSync(join(cwd, '.env.local'), 0o600);
  const before = contents(cwd);
  expect((await runProgram([...UNASKED, '-p', 'tidy the folder'], where)).code).toBe(0);
  const [after, repository] = [contents(cwd), contents(join(cwd, '.git'))];
  expect(Object.keys(after).sort()).toEqual(['.gitignore', 'a.txt']);

  const app = startProgram(['-c'], where);
  await app.waitFor('All clean.');
  await app.submit('/undo');
  await answer(app, /\.env\.local.*Undo the conversation and 3 files/s, 'y');
  await app.waitFor(/3 files put back.*› tidy the folder/s);
  expect(contents(cwd)).toEqual(before);
  expect(contents(join(cwd, '.git'))).toEqual(repository);
  await app.close();

  const again = startProgram(['-c'], where);
  await again.waitFor('3 files put back');
  await again.submit('/redo');
  await answer(again, 'Reverse the last undo?', 'y');
  await again.waitFor('Redo: 3 files');
  expect(contents(cwd)).toEqual(after);
  await again.submit('go on');
  await again.waitFor('Carrying on.');
  expect(wordsIn(server.requests[2])).toMatch(/tidy the folder.*All clean.*go on/s);
});

test('a command during which the agent was killed can be undone', async () => {
  const where = await place([bash('rm a.txt; sleep 60')], { 'a.txt': 'precious' });
  const file = join(where.cwd, 'a.txt');
  const { child, exited } = spawnProgram([...UNASKED, '-p', 'delete it'], where);
  child.stdin.end();
  await expect
    .poll(() => Object.values(stateFiles(where.home, 'sessions')).join(), { timeout: 20_000 })
    .toContain('"checkpoint"');
  child.kill('SIGKILL');
  await exited;

  const app = startProgram(['-c'], where);
  await app.waitFor('delete it');
  await app.submit('/undo');
  await answer(app, 'Undo the conversation and 1 file', 'y');
  await app.waitFor('1 file put back');
  expect(readFileSync(file, 'utf8')).toBe('precious');
});

test('"always" shows its rule, and holds in later runs in this project only', async () => {
  const where = await place([bash('touch a'), 'one', bash('touch b'), 'two', bash('touch c'), 'three']);
  const app = startProgram(['--mode', 'ask', 'go'], where);
  await answer(app, /Always: bash\(touch \*\)/, 'a');
  await app.waitFor(() => where.server.requests.length === 2);
  await app.close();

  expect((await runProgram(['--mode', 'ask', '-p', 'go'], where)).code).toBe(0);
  expect(Object.keys(contents(where.cwd))).toEqual(['a', 'b']);
  expect(auditOf(where).map(({ by }) => by)).toEqual(['user', 'rule bash(touch *)']);
  const elsewhere = await runProgram(['--mode', 'ask', '-p', 'go'], { ...where, cwd: scratch() });
  expect(elsewhere).toMatchObject({ code: 4, stderr: expect.stringContaining("--allow 'bash(touch *)'") });
});

test.skipIf(!hasBubblewrap)('the audit log has a line for every call, however it ended, and no key', async () => {
  const steps = [
    call('write_file', { path: 'a.txt', content: 'text' }),
    bash(`echo ${FAKE_KEY}`),
    bash('touch b; false'),
    bash('rm -rf .git'),
    call('read_file', { path: '~/.ssh/id' }),
    call('no_such_tool'),
  ];
  const where = await place([...steps, 'done']);
  git(where.cwd, 'init');
  expect((await runProgram(['-p', 'go'], where)).code).toBe(4);
  const lines = auditOf(where);
  expect(lines.map(({ tool, what, by, sandboxed, outcome }) => [tool, what, by, sandboxed, outcome])).toEqual([
    ['write_file', 'a.txt', 'mode auto', false, 'ok'],
    ['bash', expect.stringMatching(/^echo /), 'mode auto', true, 'ok'],
    ['bash', 'touch b; false', 'mode auto', true, 'error'],
    ['bash', 'rm -rf .git', expect.not.stringMatching(/^user$/), false, 'refused'],
    ['read_file', '~/.ssh/id', 'path policy', false, 'refused'],
    ['no_such_tool', '{}', 'nobody', false, 'error'],
  ]);
  expect(JSON.stringify(lines)).not.toContain(FAKE_KEY);
});
