import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fakeServer } from '../../test/mcp/fake-settings.ts';
import type { Step } from '../../test/support/model-server.ts';
import { scratch } from '../../test/support/scratch.ts';
import type { Agent, Case, Figures } from '../agent.ts';
import { INTERFACES } from '../interfaces.ts';
import { code, markdown } from '../samples.ts';
import { DONE, PROMPT, setStage } from '../stage.ts';
import { repository } from './repository.ts';

interface Task {
  cwd?: string;
  prompt?: string;
  /** The files of the settings folder. */
  settings?: Record<string, string>;
  /** The model's calls on the first run, which warms the caches, and on the second, which is timed. */
  calls?(run: number): Step[];
  answer?: string;
  /** What the last call's result must hold. */
  expected?: string;
}

const call = (name: string, input: object): Step => ({ calls: [{ name, input }] });
const kilobytes = (size: number) => code(size * 1000);
const skillFile = (n: number) => [
  `skills/topic-${n}/SKILL.md`,
  `---\nname: topic-${n}\ndescription: Use it for topic ${n}.\n---\n${markdown(3000)}`,
];

/** Each is run at the size given, which is a usual one, and at ten times that. */
const FEATURES: [name: string, size: number, task: (size: number) => Task][] = [
  ['Answer with # KB of Markdown', 20, (size) => ({ answer: markdown(size * 1000) })],
  ['Take a paste of # KB', 30, (size) => ({ prompt: kilobytes(size) })],
  [
    'Write a file of # KB',
    30,
    (size) => ({
      calls: (run) => [{ ...call('write_file', { path: `${run}.ts`, content: kilobytes(size) }), chunk: 50 }],
      expected: 'Created',
    }),
  ],
  [
    'Read and edit a file of # KB',
    200,
    (size) => ({
      cwd: scratch({ 'a.ts': kilobytes(size) }),
      calls: (run) => [
        call('read_file', { path: 'a.ts' }),
        call('edit_file', { path: 'a.ts', old_string: `total${run} `, new_string: 'renamed ' }),
      ],
      expected: '1 replacement',
    }),
  ],
  [
    'Rename # uses in a file',
    300,
    (size) => ({
      cwd: scratch({ 'a.ts': kilobytes(size / 12) }),
      calls: (run) => [
        call('edit_file', { path: 'a.ts', old_string: run ? 'Item' : 'price', new_string: 'x', replace_all: true }),
      ],
      expected: 'replacements',
    }),
  ],
  [
    'Run a command that prints # lines',
    2000,
    (size) => ({ calls: () => [call('bash', { command: `seq ${size}` })], expected: `${size}\n` }),
  ],
  [
    'Search and write among # files',
    3000,
    (size) => ({
      cwd: repository(size),
      calls: (run) => [call('bash', { command: `rg -l 'value = 7;' | tee found-${run}` })],
      expected: 'module7.ts',
    }),
  ],
  [
    'Find and call one of # MCP tools',
    100,
    (size) => ({
      settings: { 'config.json': JSON.stringify({ mcpServers: { many: fakeServer({ count: size }) } }) },
      calls: () => [
        call('mcp_search', { query: 'topic7x' }),
        call('mcp_call', { name: 'mcp__many__topic7x', arguments: {} }),
      ],
      expected: 'topic7x {}',
    }),
  ],
  [
    'Load one of # skills',
    30,
    (size) => ({
      settings: Object.fromEntries(Array.from({ length: size }, (_, n) => skillFile(n))),
      calls: () => [call('skill', { name: 'topic-7' })],
      expected: 'Part 1',
    }),
  ],
  [
    'Run # subagents',
    2,
    (size) => ({
      calls: () => [
        { calls: Array.from({ length: size }, (_, n) => ({ name: 'task', input: { prompt: `Part ${n}` } })) },
      ],
      expected: 'A title',
    }),
  ],
];

async function timeTask(agent: Agent, task: Task): Promise<number> {
  const { cwd, prompt = PROMPT, settings = {}, calls = () => [], answer = '', expected } = task;
  const script = [0, 1].flatMap((run) => [...calls(run), { text: `${answer}\n\n${DONE}`, chunk: 50 }]);
  // Subagents have no `task`, so they get the answer that a title would.
  const stage = await setStage({ ...agent, shellTool: 'task' }, (step) => script[step], cwd);
  cpSync(scratch(settings), join(stage.home, '.config/coding-agent'), { recursive: true });
  const run = () => INTERFACES[agent.through](stage, prompt);
  await run();
  const ms = await run();
  if (stage.steps.length !== script.length) throw new Error(`It took ${stage.steps.length} steps.`);
  if (expected) stage.expectResult(script.length - 1, expected);
  return ms;
}

export const features: Case = {
  name: 'features',
  async run(agent) {
    const figures: Figures = {};
    for (const [name, usual, task] of FEATURES) {
      for (const size of [usual, usual * 10]) {
        figures[`${name.replace('#', size.toLocaleString('en'))}, ms`] = await timeTask(agent, task(size));
      }
    }
    return figures;
  },
};
