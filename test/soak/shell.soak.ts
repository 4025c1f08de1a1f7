import { readdirSync, statSync } from 'node:fs';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { readProc } from '../../src/shell/processes.ts';
import { hasBubblewrap, sandboxedShell } from '../support/sandbox.ts';
import { testShell, until } from '../support/shell.ts';

const MB = 1e6;
const SHELLS = [['outside the sandbox', testShell], ...(hasBubblewrap ? [['in the sandbox', sandboxedShell]] : [])];

test.each(SHELLS)('descriptors and processes stay flat over 1,000 commands %s', async (_, open) => {
  const { bash, seen, newTurn, interrupt, cwd } = open();
  const pids = () => readdirSync('/proc').filter(Number);
  const count = () => ({
    descriptors: readdirSync('/proc/self/fd').length,
    processes: pids().filter((pid) => readProc(`${pid}/environ`).includes(`PWD=${cwd}`)).length,
  });
  // By now the most terminals that ever wait for a command are there.
  await bash('sleep 0.2');
  await sleep(200);
  const before = count();
  expect(before.processes).toBeGreaterThan(0);
  for (let index = 0; index < 1000; index++) {
    seen.views.length = 0;
    if (index % 10 === 0) await bash('setsid sleep 300 & sleep 300', { timeout: (1 + (index % 30)) / 1000 });
    else if (index % 10 === 1) {
      const result = bash('(sleep 300 &); yes');
      await until(() => seen.views.length > 0);
      await Promise.all([interrupt(), result]);
      newTurn();
    } else expect((await bash(`echo ${index}`)).content).toBe(`${index}\n[exit code 0]`);
  }
  await bash('sleep 0.2');
  await expect.poll(count, { timeout: 5000 }).toEqual(before);
});

test.each([
  ['short lines', 'yes | head -c 200000000'],
  ['one line', String.raw`head -c 200000000 /dev/zero | tr '\0' x`],
  ['binary data', 'head -c 200000000 /dev/urandom'],
])('200 MB of %s leaves memory flat, the keys responsive and the disk capped', async (_, command) => {
  const { bash, seen } = testShell({ timeoutSeconds: 600 });
  await bash('seq 2000000');
  const before = process.memoryUsage.rss();
  let peak = before;
  const sampling = setInterval(() => {
    peak = Math.max(peak, process.memoryUsage.rss());
    seen.views.length = 0;
  }, 50);
  const delay = monitorEventLoopDelay();
  delay.enable();
  const { view, outcome } = await bash(command).finally(() => clearInterval(sampling));
  delay.disable();
  expect(outcome).toBe('ok');
  // Garbage that waits to be collected comes to 80 MB at times. Holding the output would take 200.
  expect(peak - before).toBeLessThan(120 * MB);
  expect(delay.percentile(99) / 1e6).toBeLessThan(100);
  expect(statSync(view.outputFile).size).toBeLessThan(65 * MB);
});
