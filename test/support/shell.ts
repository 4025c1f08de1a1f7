import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { readProc } from '../../src/shell/processes.ts';
import { createShell } from '../../src/shell/shell.ts';
import { bashTool } from '../../src/tools/bash.ts';
import { jobTool } from '../../src/tools/job.ts';
import { scratch } from './scratch.ts';

export const until = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 5 });

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** By name, because a sandbox gives its processes other ids. */
export const processesNamed = (name) =>
  readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid && readProc(`${pid}/cmdline`).startsWith(name));

/** A real shell in a scratch folder, with its tools as plain functions. */
export function testShell({ files = {}, ...options } = {}) {
  const cwd = options.cwd ?? scratch(files);
  const home = scratch();
  const seen = { views: [], jobs: [], turn: new AbortController() };
  const outputDir = join(home, 'output', 'conversation');
  const shell = createShell({
    cwd,
    env: { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8' },
    outputDir,
    timeoutSeconds: 25,
    watched: true,
    onJobs: (jobs) => (seen.jobs = jobs),
    mask: (text) => text.replaceAll('sk-fake-key-123', '[key]'),
    ...options,
  });
  onTestFinished(() => shell.close());
  const context = (sandboxed = Boolean(options.sandbox)) => ({
    callId: 'call',
    signal: seen.turn.signal,
    sandboxed,
    show: (view) => seen.views.push(view),
  });
  return {
    shell,
    cwd,
    outputDir,
    seen,
    context,
    bash: (command, input = {}) => bashTool(shell).run({ command, ...input }, context()),
    userBash: (command) => bashTool(shell, { byUser: true }).run({ command }, context(false)),
    job: (id, input = {}) => jobTool(shell).run({ id, ...input }, context()),
    /** The latest live view, once it meets the condition. */
    shown: (condition) => until(() => seen.views.length > 0 && condition(seen.views.at(-1)) && seen.views.at(-1)),
    newTurn: () => (seen.turn = new AbortController()),
    interrupt() {
      seen.turn.abort();
      return shell.stopTurn(seen.turn.signal);
    },
  };
}
