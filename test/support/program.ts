import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onCleanup } from './cleanup.ts';
import { scratch } from './scratch.ts';
import { Terminal, type TerminalOptions } from './terminal.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const LAUNCHER = join(ROOT, 'bin/coding-agent.js');
export const FAKE_KEY = 'sk-ant-fake-key-for-a-loopback-server';

export interface ProgramOptions extends TerminalOptions {
  /** The model server's address. Without it the program has no key. */
  url?: string;
  /** Pass the same one to two runs that share settings or conversations. By default, like `cwd`, a new empty folder. */
  home?: string;
  /** Added to the clean environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
}

/** Nothing of the caller's environment but its PATH, so that no real key or setting reaches the program. */
export function cleanEnv({ url, home = scratch(), env }: ProgramOptions) {
  return {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: home,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    ...(url && { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: FAKE_KEY }),
    ...env,
  };
}

/** Runs share one code cache, because compiling and saving it is most of what a first start costs. */
const programEnv = (options: ProgramOptions) => ({ XDG_CACHE_HOME: join(ROOT, '.cache'), ...cleanEnv(options) });

/** Runs the shipped bundle full screen. */
export function startProgram(args: string[], { cwd = scratch(), home = scratch(), ...options }: ProgramOptions = {}) {
  const env = programEnv({ ...options, home });
  return Object.assign(new Terminal(process.execPath, [LAUNCHER, ...args], { ...options, cwd, env }), { cwd, home });
}

/** Runs the shipped bundle on pipes, with its stdin open. `output` grows as it runs. */
export function spawnProgram(args: string[], { cwd = scratch(), home = scratch(), ...options }: ProgramOptions = {}) {
  const child = spawn(process.execPath, [LAUNCHER, ...args], { cwd, env: programEnv({ ...options, home }) });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  // A program may end without reading its input.
  child.stdin.on('error', () => {});
  const exited = new Promise<{ code: number | null; signal: string | null }>((resolve) =>
    child.on('close', (code, signal) => resolve({ code, signal })),
  ).then((end) => ({ ...end, ...output, cwd, home }));
  onCleanup(() => {
    child.kill('SIGKILL');
    return exited;
  });
  return { child, output, exited, cwd, home };
}

/** Runs the shipped bundle on pipes to its end: `await runProgram(['-p', 'hello'], { url })`. */
export function runProgram(
  args: string[],
  { stdin, ...options }: ProgramOptions & { stdin?: string | Uint8Array } = {},
) {
  const { child, exited } = spawnProgram(args, options);
  child.stdin.end(stdin);
  return exited;
}
