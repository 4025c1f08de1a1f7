import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { findPaths } from '../../src/config/paths.ts';
import { createGate } from '../../src/permissions/gate.ts';
import { createPolicy } from '../../src/permissions/policy.ts';
import { scratch } from '../support/scratch.ts';

export const git = (folder, ...args) =>
  execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' },
    encoding: 'utf8',
    stdio: 'pipe',
  });

export function policyFor(cwd, home, options = {}) {
  const env = { HOME: home, PATH: process.env.PATH };
  const paths = findPaths(cwd, env);
  const [tempDir, cacheDir, outputDir] = ['temp', 'cache', 'output/mine'].map((name) => join(paths.state, name));
  const policy = createPolicy({ paths, extraFolders: [], tempDir, cacheDir, outputDir, readable: [], env, ...options });
  return { paths, policy, env };
}

/** A gate over a scratch home with a project in it. Nothing that it judges is ever run. */
export function setup({
  mode = 'ask',
  sandbox = true,
  rules = {},
  files = {},
  home = undefined,
  cwd = 'project',
} = {}) {
  home ??= scratch({ '.ssh/id': 'secret', 'project/a.txt': 'a', ...files });
  mkdirSync(join(home, cwd, '.git'), { recursive: true });
  const { paths, policy, env } = policyFor(join(home, cwd), home);
  const state = { mode, answer: () => ({ key: 'n' }) };
  const questions = [];
  const ask = async (question, signal) => {
    questions.push(question);
    return state.answer(question, signal);
  };
  const gate = createGate({
    paths,
    policy: () => policy,
    env,
    rules,
    ask,
    mode: () => state.mode,
    sandboxReady: async () => sandbox,
  });
  const call = { type: 'call', id: 'call-1', name: 'tool', input: { some: 'input' } };
  const decide = (effect, { preview = async () => undefined, signal = new AbortController().signal } = {}) =>
    gate.authorise(call, [effect], preview, signal);
  const command = (text, more = {}) => ({
    kind: 'command',
    command: text,
    cwd: paths.cwd,
    unsandboxed: false,
    carried: { functions: [], variables: [] },
    ...more,
  });
  /** 'runs', 'asks' or 'refused'. A string is a command. */
  async function outcome(effect, more = {}) {
    const before = questions.length;
    const decision = await decide(typeof effect === 'string' ? command(effect, more) : effect);
    if (questions.length > before) return 'asks';
    return decision.allowed ? 'runs' : 'refused';
  }
  /** Those of the commands whose outcome is not the expected one. */
  async function exceptions(expected, commands, more = {}) {
    const others = [];
    for (const text of commands) if ((await outcome(text, more)) !== expected) others.push(text);
    return others;
  }
  const file = (kind, path) => ({ kind, path: path.startsWith('/') ? path : `${paths.cwd}/${path}` });
  return { home, paths, policy, gate, state, questions, decide, command, outcome, exceptions, file };
}

/** One command a line, taken as written. `⏎` stands for a line break inside one, `§` for `$` and `´` for a backtick. */
export const lines = ({ raw }) =>
  raw[0]
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n').replaceAll('§', '$').replaceAll('´', '`'));
