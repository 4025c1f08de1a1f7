import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { onCleanup } from '../test/support/cleanup.ts';
import { type ModelRequest, type Step, startModelServer } from '../test/support/model-server.ts';
import { cleanEnv } from '../test/support/program.ts';
import { scratch } from '../test/support/scratch.ts';
import { Terminal } from '../test/support/terminal.ts';
import type { Agent } from './agent.ts';

/** The last words of every script. */
export const DONE = 'That is everything.';
export const PROMPT = 'Do the task';
export const PATIENCE_MS = 180_000;
/** An agent may send its first request before it has finished starting. A reply this late times none of that. */
export const START_UP_MS = 1000;

export type Stage = Awaited<ReturnType<typeof setStage>>;

export const shellCall = (agent: Agent, command: string): Step => ({
  calls: [{ name: agent.shellTool, input: agent.shellInput(command) }],
});

/** A git repository, a scratch home and a scripted model, which answers the agent's nth step with `script(n)`. */
export async function setStage(agent: Agent, script: (step: number) => Step | Promise<Step>, cwd = scratch()) {
  /** The requests of the main loop. Some agents also ask for a title. */
  const steps: ModelRequest[] = [];
  const server = await startModelServer(
    (request) => {
      const isStep = request.body.tools?.some((tool: { name: string }) => tool.name === agent.shellTool);
      return isStep ? script(steps.push(request) - 1) : 'A title';
    },
    { strict: false },
  );
  onCleanup(server.close);
  const home = scratch();
  const env = cleanEnv({ home, env: agent.setUp({ cwd, home, url: server.url }) });
  execFileSync('git', ['init', '--quiet'], { cwd, env });
  const [program, ...fixed] = agent.command;

  return {
    cwd,
    home,
    steps,
    start: (...args: string[]) => new Terminal(program, [...fixed, ...args], { cwd, env, columns: 160, rows: 48 }),
    spawn: (...args: string[]) => spawn(program, [...fixed, ...args], { cwd, env, timeout: PATIENCE_MS }),
    async runHeadless(piped?: string) {
      const args = [...fixed, ...agent.headless, PROMPT];
      const stdio = [piped ? 'pipe' : 'ignore', 'pipe', 'pipe'];
      const child = spawn(program, args, { cwd, env, stdio, timeout: PATIENCE_MS });
      child.stdin?.end(piped);
      const [[code], stdout, stderr] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
      if (code !== 0 || !stdout.includes(DONE)) throw new Error(`It exited with ${code}:\n${stdout}${stderr}`);
    },
    /** From the end of the reply before this step to this step's request. */
    waitBefore: (step: number) => (steps[step]?.at ?? NaN) - (steps[step - 1]?.answeredAt ?? NaN),
    /** Fails unless the model was shown this text at that step, so that a refused command is never timed as a fast one. */
    expectResult(step: number, expected: string) {
      const result = steps[step]?.turns.findLast((turn) => turn.role === 'result')?.text;
      if (!result?.includes(expected)) throw new Error(`Step ${step} lacks "${expected}":\n${result?.slice(-500)}`);
    },
  };
}
