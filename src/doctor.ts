import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Env, Paths } from './config/paths.ts';
import { messageOf } from './core/errors.ts';
import type { ModelChoice } from './core/provider.ts';
import { printable } from './core/text.ts';
import { type Connection, connect } from './providers/connect.ts';
import { type KeySources, MissingKey } from './providers/keys.ts';
import { probe } from './providers/probe.ts';

interface Options extends KeySources {
  choice: ModelChoice;
  paths: Paths;
  stdout: { write(text: string): unknown; isTTY?: boolean; columns?: number; rows?: number };
  checkSandbox(): Promise<{ ok: true } | { ok: false; reason: string; fix: string }>;
}

interface Finding {
  /** The agent works in spite of a warning. */
  level: 'ok' | 'warning' | 'error';
  text: string;
  fix?: string;
}

const MARKS = { ok: '✓', warning: '!', error: '✗' };
const SMALLEST = { columns: 40, rows: 12 };

/** Resolves to the exit code: 1 if the agent cannot work. */
export async function runDoctor(options: Options): Promise<number> {
  const { key, connection } = checkKey(options);
  const checks = {
    key,
    model: checkModel(connection),
    terminal: checkTerminal(options),
    sandbox: checkSandbox(options),
    git: checkGit(options.paths, options.env),
  };
  let failed = false;
  for (const [name, check] of Object.entries(checks)) {
    const { level, text, fix } = await check;
    failed ||= level === 'error';
    options.stdout.write(
      printable(`${MARKS[level]} ${name.padEnd(9)}${text}\n${fix ? `${' '.repeat(11)}${fix}\n` : ''}`),
    );
  }
  return failed ? 1 : 0;
}

function checkKey({ choice, env, credentials }: Options): { key: Finding; connection: Connection | Finding } {
  try {
    const connection = connect(choice, { env, credentials });
    const { key, label } = connection.endpoint;
    return {
      key: { level: 'ok', text: key ? `for ${label}, from ${key.source}` : `none is sent to ${label}` },
      connection,
    };
  } catch (error) {
    const problem: Finding = { level: 'error', text: messageOf(error) };
    const unchecked: Finding = { level: 'warning', text: 'not checked' };
    return error instanceof MissingKey
      ? { key: problem, connection: unchecked }
      : { key: unchecked, connection: problem };
  }
}

async function checkModel(connection: Connection | Finding): Promise<Finding> {
  if ('level' in connection) return connection;
  try {
    await probe(connection);
  } catch (error) {
    return { level: 'error', text: messageOf(error) };
  }
  const { name, priced } = connection.model;
  const text = `${name} answers at ${new URL(connection.endpoint.url).host}`;
  return priced ? { level: 'ok', text } : { level: 'ok', text: `${text}; it has no listed price` };
}

function checkTerminal({ stdout: { isTTY, columns = 0, rows = 0 }, env }: Options): Finding {
  const warning = (text: string, fix: string): Finding => ({ level: 'warning', text, fix });
  if (!isTTY) return warning('the output is not a terminal', 'The full screen needs one. -p works without.');
  if (!env.TERM || env.TERM === 'dumb') return warning(`TERM is ${env.TERM || 'not set'}`, 'Set TERM=xterm-256color.');
  const text = `${env.TERM}, ${columns}x${rows}`;
  if (columns >= SMALLEST.columns && rows >= SMALLEST.rows) return { level: 'ok', text };
  return warning(text, `Make the window at least ${SMALLEST.columns}x${SMALLEST.rows}.`);
}

async function checkSandbox(options: Options): Promise<Finding> {
  const sandbox = await options.checkSandbox();
  return sandbox.ok ? { level: 'ok', text: 'ready' } : { level: 'warning', text: sandbox.reason, fix: sandbox.fix };
}

async function checkGit({ cwd }: Paths, env: Env): Promise<Finding> {
  try {
    const { stdout } = await promisify(execFile)('git', ['--version'], {
      cwd,
      env: { PATH: env.PATH },
      timeout: 10_000,
    });
    return { level: 'ok', text: stdout.trim() };
  } catch {
    const fix =
      'Install it (apt install git, or xcode-select --install), so that the agent can read history and commit.';
    return { level: 'warning', text: 'git does not run', fix };
  }
}
