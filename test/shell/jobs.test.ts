import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jobsCommand } from '../../src/commands/jobs.ts';
import { jobTool } from '../../src/tools/job.ts';
import { scratch } from '../support/scratch.ts';
import { isRunning, testShell, until } from '../support/shell.ts';

const WAIT_FOR_GO = 'until [ -e go ]; do sleep 0.02; done';

test('what a command leaves running is a job, whose terminal lives until it ends', async () => {
  const { bash, job, shell, seen } = testShell();
  const { content } = await bash(`(${WAIT_FOR_GO}; echo late) & echo started`);
  expect(content).toBe('started\n[exit code 0; what it left running is job 1]');
  expect(shell.running()).toMatchObject([{ id: 1, callId: 'call' }]);
  await bash('touch go');
  expect((await job(1, { wait: 20 })).content).toBe('late\n[job 1 ended with exit code 0]');
  expect(seen.jobs).toMatchObject([{ endedAt: expect.any(Number), view: { lines: ['started', 'late'] } }]);
  expect(shell.news()).toEqual([]);
});

test
  .runIf(process.platform === 'linux')
  .each([
    "trap '' HUP; (sleep 300 &)",
    'setsid -f sleep 300',
    "exec setsid sh -c 'sleep 300 &'",
    "trap '' HUP; kill -9 $PPID; while :; do :; done",
  ])('a quick command does not hide what it leaves: %s', async (command) => {
  const { bash } = testShell();
  // The second has a bash that was started ahead of it.
  for (const warmUp of ['true', 'sleep 0.05']) await bash(warmUp);
  expect((await bash(command)).content).toContain('what it left running is job 1');
});

test('what BASH_ENV starts is a job of each command, even in a bash that was started ahead', async () => {
  const startUp = join(scratch({ 'start-up': 'sleep 300 &' }), 'start-up');
  const { bash } = testShell({ env: { PATH: process.env.PATH, BASH_ENV: startUp } });
  await bash('sleep 0.3');
  expect((await bash('true')).content).toContain('what it left running is job 2');
});

test('a background job outlasts the timeout, and the model hears of its end once and reads only what is new', async () => {
  const { bash, job, shell, seen } = testShell({ timeoutSeconds: 0.01 });
  const started = await bash(`echo one; ${WAIT_FOR_GO}; echo two; exit 4`, { background: true });
  await until(() => seen.jobs[0].view.lines.includes('one'));
  expect(`${started.content}${(await job(1)).content}`.match(/one/g)).toHaveLength(1);
  expect((await job(1)).content).toBe('(no new output)\n[job 1 is running]');
  await bash('touch go', { timeout: 20 });
  await until(() => shell.running().length === 0);
  expect(shell.news()).toEqual([
    expect.stringMatching(/^job 1 \(echo one.*\) ended with exit code 4\. Its output ends:\none\ntwo$/),
  ]);
  expect(shell.news()).toEqual([]);
  expect((await job(1)).content).toBe('two\n[job 1 ended with exit code 4]');
});

test.runIf(process.platform === 'linux')('a wait ends when a server starts to listen, and names its port', async () => {
  const { bash, job, cwd } = testShell();
  const server =
    'require("net").createServer().listen(0, "127.0.0.1", function () { fs.writeFileSync("port", String(this.address().port)) })';
  await bash(`${WAIT_FOR_GO}; ${process.execPath} -e '${server}'`, { background: true });
  await bash('touch go');
  const { content } = await job(1, { wait: 3600 });
  await until(() => existsSync(join(cwd, 'port')));
  await expect.poll(() => `listens on port ${readFileSync(join(cwd, 'port'))}]`).toBe(content.match(/listens.*/)?.[0]);
});

test.runIf(process.platform === 'linux')('a server with keyboard shortcuts is not said to wait for input', async () => {
  const { bash, job, shell, cwd } = testShell();
  const server =
    'net.createServer().listen(0, "127.0.0.1", () => { console.log("h for help"); process.stdin.resume() })';
  await bash(`${WAIT_FOR_GO}; ${process.execPath} -e '${server}'`, { background: true });
  writeFileSync(join(cwd, 'go'), '');
  await until(() => shell.jobs.find(1).run.waitingFor === 'input');
  expect(shell.news()).toEqual([]);
  expect((await job(1)).content).toMatch(/listens on port \d+, and takes keys/);
  expect(shell.jobs.find(1).run.view().live.waitingFor).toBeUndefined();
});

test('the model kills a job, and is told of one that does not exist', async () => {
  const { bash, job, shell } = testShell();
  const pid = Number.parseInt((await bash('sleep 300 & echo $!')).content, 10);
  expect(jobTool(shell).effects({ id: 1, input: 'y' })).toMatchObject([{ kind: 'input', text: 'y', sandboxed: false }]);
  await expect(job(2)).rejects.toThrow('There is no job 2. Running: job 1.');
  expect((await job(1, { kill: true })).content).toContain('job 1 was killed');
  expect(isRunning(pid)).toBe(false);
});

test('/jobs watches and kills a job, and the model hears', async () => {
  const { bash, shell } = testShell();
  await bash('sleep 300 &');
  const watched = [];
  const choosing = (label) => ({
    pick: async (_, items) => (items.find((item) => item.label === label) ?? items[0]).value,
    watch: (callId) => watched.push(callId),
  });
  await jobsCommand(shell).run('', choosing('Watch'));
  expect(watched).toEqual(['call']);
  await jobsCommand(shell).run('', choosing('Kill'));
  expect(shell.news()).toEqual(['job 1 (sleep 300 &) was killed.']);
});
