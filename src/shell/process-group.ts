import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Env } from '../config/paths.ts';
import { codeOf } from '../core/errors.ts';
import { SYSTEM_ENV } from './environment.ts';

const GRACE_MS = 300;
const DRAIN_MS = 100;
/** Its input ends when the agent does, even by SIGKILL. */
const WATCHDOG = 'read _; kill -TERM -"$1" && sleep 1 && kill -KILL -"$1"';

export interface ProcessGroup {
  child: ChildProcessWithoutNullStreams;
  /** The first process has ended and its output has been read. Resolves to its exit code or signal. */
  ended: Promise<number | string>;
  /** Ends every process of the group. */
  kill(): Promise<void>;
  /** Lets what is left of the group outlive the agent. */
  release(): void;
}

/** Starts a program on pipes, as for a hook or an MCP server: away from our terminal, and dying with the agent. */
export async function startGroup(command: string, args: string[], cwd: string, env: Env): Promise<ProcessGroup> {
  const child = spawn(command, args, { cwd, env, detached: true });
  await once(child, 'spawn').catch((error) => {
    throw codeOf(error) === 'ENOENT' ? new Error(`cannot find ${command} to run in ${cwd}`) : error;
  });
  const pid = child.pid as number;
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG, 'sh', String(pid)], {
    cwd: '/',
    env: SYSTEM_ENV,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watchdog.on('error', () => {}).unref();
  // A program may end without reading its input.
  child.stdin.on('error', () => {});

  const closed = new Promise((resolve) => child.once('close', resolve));
  const ended = once(child, 'exit').then(async ([code, signal]) => {
    // Something that it left running may hold the pipes open for ever.
    await Promise.race([closed, setTimeout(DRAIN_MS, undefined, { ref: false })]);
    return code ?? signal;
  });
  function release() {
    watchdog.kill();
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
  }
  function signalAll(signal: NodeJS.Signals) {
    try {
      process.kill(-pid, signal);
    } catch {
      // Nothing of the group is left.
    }
  }
  async function kill() {
    signalAll('SIGTERM');
    await Promise.race([ended, setTimeout(GRACE_MS, undefined, { ref: false })]);
    signalAll('SIGKILL');
    await ended;
    release();
  }
  return { child, ended, kill, release };
}
