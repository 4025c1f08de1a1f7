import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Family } from '../../src/shell/family.ts';
import { psTable } from '../../src/shell/processes.ts';
import { isRunning, testShell, until } from '../support/shell.ts';

const onLinux = process.platform === 'linux';
const SLEEPER = `sh -c 'echo $$ >>pids; exec sleep 300'`;
/** Five processes that ignore every polite signal, and hide in every way that they can. */
const STUBBORN = `trap '' INT TERM HUP; ${SLEEPER} & setsid ${SLEEPER} & (${SLEEPER} &); (env -i setsid ${SLEEPER} &); ${SLEEPER}`;

const pidsIn = (cwd, count) =>
  until(() => {
    const pids = existsSync(join(cwd, 'pids')) ? readFileSync(join(cwd, 'pids'), 'utf8').trim().split('\n') : [];
    return pids.length === count && pids[0] && pids.map(Number);
  });

test.runIf(onLinux)(
  'an interrupt kills what ignores signals, calls setsid, forks twice or drops its environment',
  async () => {
    const { bash, cwd, interrupt } = testShell();
    const result = bash(STUBBORN);
    const pids = await pidsIn(cwd, 5);
    expect(await interrupt()).toEqual([STUBBORN]);
    expect(pids.filter(isRunning)).toEqual([]);
    expect(await result).toMatchObject({ outcome: 'interrupted', content: '(no output)\n[Interrupted by the user]' });
  },
);

test.runIf(onLinux)('a timeout kills a child that left the session, and returns what was printed', async () => {
  const { content, outcome } = await testShell().bash('setsid sleep 300 & echo $!; sleep 300', { timeout: 0.5 });
  expect(content).toMatch(/^\d+\n\[Timed out after 0.5 s/);
  expect(outcome).toBe('error');
  expect(isRunning(Number.parseInt(content, 10))).toBe(false);
});

test('a cooperative program cleans up, a dawdling one is killed, and the rest of the command never runs', async () => {
  const { bash, cwd, interrupt } = testShell();
  const handling = (handler) =>
    `bash -c 'trap "${handler}" INT TERM; echo $$ >>pids; while :; do sleep 1; done'; touch after`;
  const results = [bash(handling(': >cleaned; exit 0')), bash(handling(':'))];
  const pids = await pidsIn(cwd, 2);
  await interrupt();
  await Promise.all(results);
  expect(pids.filter(isRunning)).toEqual([]);
  expect(readdirSync(cwd)).toEqual(['cleaned', 'pids']);
});

test("an interrupt kills this turn's jobs, spares earlier ones, and starts nothing more", async () => {
  const { bash, job, shell, newTurn, interrupt } = testShell();
  await bash('sleep 301 &');
  newTurn();
  await bash('sleep 302 &');
  const waiting = job(1, { wait: 20 });
  expect(await interrupt()).toEqual(['sleep 302 &']);
  expect((await waiting).outcome).toBe('interrupted');
  expect(shell.running().map(({ command }) => command)).toEqual(['sleep 301 &']);
  await expect(bash('true')).rejects.toThrow('Interrupted before');
});

test('an interrupt stops a flood', async () => {
  const { bash, shown, interrupt } = testShell();
  const result = bash('yes');
  await shown(({ lines }) => lines.length > 100);
  await interrupt();
  expect((await result).content).toMatch(/^y\n[\s\S]*\[Interrupted by the user\]$/);
});

test('closing ends every job', async () => {
  const { bash, cwd, shell } = testShell();
  await bash(`${SLEEPER} &`);
  const [pid] = await pidsIn(cwd, 1);
  await shell.close();
  expect(isRunning(pid)).toBe(false);
});

test.runIf(onLinux)('descriptors and files stay flat over commands, timeouts and interrupts', async () => {
  const { bash, shell, outputDir, seen, newTurn } = testShell();
  const descriptors = () => readdirSync('/proc/self/fd').length;
  await bash('sleep 0.02');
  const before = descriptors();
  for (let round = 0; round < 10; round++) {
    await bash('true');
    await bash('sleep 300', { timeout: 0.001 });
    const { length } = seen.views;
    const interrupted = bash('sleep 300');
    await until(() => seen.views.length > length);
    seen.turn.abort();
    await interrupted;
    newTurn();
  }
  await expect.poll(descriptors).toBeLessThanOrEqual(before);
  await shell.close();
  expect(existsSync(outputDir)).toBe(false);
});

test.runIf(existsSync('/bin/ps'))('where there is no /proc, ps finds a child by its mark', async () => {
  const family = new Family('4711000001', psTable);
  const child = spawn('sleep', ['300'], { env: { ...process.env, CODING_AGENT_MARK: '4711000001' }, detached: true });
  onTestFinished(() => void child.kill());
  expect(family.members().map(({ pid }) => pid)).toEqual([child.pid]);
  await family.stop();
  expect(isRunning(child.pid)).toBe(false);
});
