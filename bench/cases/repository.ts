import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { cleanEnv } from '../../test/support/program.ts';
import { scratch } from '../../test/support/scratch.ts';
import type { Agent, Case } from '../agent.ts';
import { median, timed, untilTyping } from '../measure.ts';
import { DONE, PATIENCE_MS, PROMPT, setStage, shellCall } from '../stage.ts';

const pathOf = (n: number) => `packages/part${n % 40}/src/area${n % 1000}/module${n}.ts`;

export function repository(fileCount: number): string {
  const files = Array.from({ length: fileCount }, (_, n) => [pathOf(n), `export const value = ${n};\n`]);
  const cwd = scratch(Object.fromEntries(files));
  const git = (...args: string[]) => execFileSync('git', args, { cwd, env: cleanEnv({}) });
  git('init', '--quiet');
  git('add', '--all');
  git('-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', 'commit', '-qm', 'Start');
  return cwd;
}

export const completion: Case = {
  name: 'completion',
  async run(agent) {
    const terminal = (await setStage(agent, () => DONE, repository(100_000))).start();
    await untilTyping(terminal);
    const times: number[] = [];
    for (let n = 10_007; n < 100_000; n += 9973) {
      times.push(
        await timed(() => {
          terminal.type(` @module${n}`);
          return terminal.waitFor(pathOf(n));
        }),
      );
      await sleep(100);
    }
    return { 'First @ completion in 100,000 files, ms': times[0], 'Later ones, ms': median(times.slice(1)) };
  },
};

const STEPS = 10;

/** Each step writes a file, after a model that takes a second. */
async function stepWaits(agent: Agent, fileCount: number) {
  const script = async (step: number) => {
    await sleep(1000);
    return step < STEPS ? shellCall(agent, `echo step ${step} | tee ${pathOf(step)}`) : DONE;
  };
  const stage = await setStage(agent, script, repository(fileCount));
  await stage.start(PROMPT).waitFor(DONE, PATIENCE_MS);
  stage.expectResult(STEPS, `step ${STEPS - 1}`);
  return Array.from({ length: STEPS }, (_, step) => stage.waitBefore(step + 1));
}

export const undo: Case = {
  name: 'undo',
  async run(agent) {
    const small = await stepWaits(agent, STEPS);
    const large = await stepWaits(agent, 30_000);
    return {
      'Step overhead in 10 files, ms': median(small.slice(1)),
      'Step overhead in 30,000 files, ms': median(large.slice(1)),
      'The first step there, ms': large[0],
    };
  },
};
