import { spawnSync } from 'node:child_process';
import { cpus } from 'node:os';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../src/core/errors.ts';
import { withCleanup } from '../test/support/cleanup.ts';
import { hasBubblewrap } from '../test/support/sandbox.ts';
import type { Agent, Case, Figures } from './agent.ts';
import { codingAgent, floors, peers } from './agents.ts';
import { flood, interrupt } from './cases/commands.ts';
import { longConversation, picker, resuming } from './cases/conversations.ts';
import { features } from './cases/features.ts';
import { completion, undo } from './cases/repository.ts';
import { headless, startUp } from './cases/start-up.ts';
import { steps } from './cases/steps.ts';
import { longCode, streaming } from './cases/streaming.ts';
import { INSTALLS } from './install.ts';
import { INTERFACES } from './interfaces.ts';
import { report } from './report.ts';

const CASES = [
  startUp,
  headless,
  steps,
  streaming,
  interrupt,
  flood,
  longCode,
  longConversation,
  resuming,
  picker,
  completion,
  undo,
  features,
];

const list = (text: string) => text.split(',');
function count(text: string) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

const program = new Command('npm run bench --').description('Times coding-agent against a scripted model, on Linux.');
const races = CASES.filter((each) => each.race).map((each) => each.name);
program
  .addArgument(
    program
      .createArgument('[cases...]', `by default all; "race" stands for ${races.join(', ')}`)
      .choices(['race', ...CASES.map((each) => each.name)]),
  )
  .option('--peers', `race Claude Code, Codex and pi, which are installed in ${INSTALLS}`)
  .option('--floor', 'add the least programs that the same libraries allow')
  .option('--mode <modes>', 'such as yolo,auto; auto is sandboxed', list, ['yolo'])
  .option('--repeats <count>', 'runs of each case; the median is shown', count, 3)
  .parse();
const options = program.opts<{ peers?: boolean; floor?: boolean; mode: string[]; repeats: number }>();
if (options.mode.includes('auto') && !hasBubblewrap) program.error('The auto mode needs a working bubblewrap.');
const wanted = program.args.flatMap((name) => (name === 'race' ? races : name));
const cases = CASES.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
const ours = options.mode.map(codingAgent);
const agents = [...ours, ...(options.floor ? await floors() : []), ...(options.peers ? peers() : [])];

// Competitors get no way out to their makers' servers: with everything installed, start again in a network of our own.
if (options.peers && !process.env.BENCH_ISOLATED) {
  const flags = process.getuid?.() === 0 ? ['--net'] : ['--net', '--map-root-user'];
  const again = [
    'sh',
    '-c',
    'ip link set lo up && exec node_modules/.bin/jiti bench/main.ts "$@"',
    'sh',
    ...process.argv.slice(2),
  ];
  const { status, error } = spawnSync('unshare', [...flags, ...again], {
    stdio: 'inherit',
    env: { ...process.env, BENCH_ISOLATED: '1' },
  });
  if (error) throw error;
  process.exit(status ?? 1);
}

async function printTable(cases: Case[], agents: Agent[]) {
  if (cases.length === 0) return;
  const results = new Map<Agent, Figures[]>(agents.map((agent) => [agent, []]));
  for (const { name, race, run } of cases) {
    // Agents take turns, so that a busy moment on the machine falls on all of them.
    for (let repeat = 1; repeat <= options.repeats; repeat++) {
      for (const agent of agents.filter((agent) => agent.only?.includes(name) ?? (race || agent.ours))) {
        console.error(`${name} ${repeat}/${options.repeats}: ${agent.name}`);
        try {
          results.get(agent)?.push(await withCleanup(() => run(agent)));
        } catch (error) {
          console.error(`Failed: ${messageOf(error)}`);
          process.exitCode = 1;
        }
      }
    }
  }
  const machine = `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
  console.log(`\nMedians of ${options.repeats} on ${machine}\n\n${report(results)}`);
}

const throughEach = (agent: Agent) =>
  Object.keys(INTERFACES).map((through) => ({ ...agent, through, name: `${through}, ${agent.name}` }));

await printTable(
  cases.filter((each) => each !== features),
  agents,
);
await printTable(
  cases.filter((each) => each === features),
  ours.flatMap(throughEach),
);
