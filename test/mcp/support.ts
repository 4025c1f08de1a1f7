import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findPaths } from '../../src/config/paths.ts';
import { textOf } from '../../src/core/message.ts';
import { createMcp } from '../../src/mcp/mcp.ts';
import { ROOT } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';

export const PATIENT = { timeout: 20_000 };

export { fakeServer } from './fake-settings.ts';

export function startMcp(servers, { env = {}, cwd = scratch(), home = scratch(), startWaitMs = 20_000 } = {}) {
  const notices = [];
  const commandEnv = { PATH: `${join(ROOT, 'node_modules/.bin')}:${process.env.PATH}`, ...env };
  const paths = findPaths(cwd, { HOME: home });
  const mcp = createMcp({
    sources: [{ file: '.mcp.json', servers }],
    paths,
    env: { ...commandEnv, ANTHROPIC_API_KEY: 'the-agents-key' },
    commandEnv,
    startWaitMs,
    notify: (_, text) => notices.push(text),
  });
  onTestFinished(mcp.close);
  const call = async (name, input = {}, context = {}) =>
    (await mcp.find(name)).run(input, { signal: new AbortController().signal, show() {}, ...context });
  return {
    ...mcp,
    paths,
    notices,
    call,
    names: async (allows) => (await mcp.toolsAtStart(allows)).map((tool) => tool.name),
    text: (name, input) =>
      call(name, input).then(({ content }) => (typeof content === 'string' ? content : textOf(content))),
    slash: (argument, ui) => mcp.commands()[0].run(argument, ui),
    read: (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : ''),
  };
}
