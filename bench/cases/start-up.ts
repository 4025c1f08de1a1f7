import { setTimeout as sleep } from 'node:timers/promises';
import type { Case } from '../agent.ts';
import { memoryMb, timed, untilTyping } from '../measure.ts';
import { DONE, PROMPT, type Stage, setStage, shellCall } from '../stage.ts';

/** Long enough for an agent to finish what it does in the background after a start. */
const SETTLE_MS = 3000;

/** Start-up is timed in a home that has seen one earlier start. */
async function startOnce(stage: Stage) {
  const terminal = stage.start(PROMPT);
  await terminal.waitFor(DONE);
  await sleep(SETTLE_MS);
  await terminal.close();
}

export const startUp: Case = {
  name: 'start',
  race: true,
  async run(agent) {
    const stage = await setStage(agent, () => DONE);
    await startOnce(stage);

    const earlier = stage.steps.length;
    const launched = performance.now();
    const prompted = stage.start(PROMPT);
    await prompted.waitFor(DONE);
    await prompted.close();
    const request = stage.steps[earlier];

    const launchedIdle = performance.now();
    const idle = stage.start();
    await untilTyping(idle);
    const typing = performance.now() - launchedIdle;
    await sleep(SETTLE_MS);
    return {
      'Start to first request, ms': request.at - launched,
      'Start to typing, ms': typing,
      'Memory at rest, MB': memoryMb(idle.pid),
      'First request, bytes': request.bytes,
    };
  },
};

export const headless: Case = {
  name: 'headless',
  race: true,
  async run(agent) {
    const stage = await setStage(agent, (step) => (step % 2 ? DONE : shellCall(agent, 'echo hello there')));
    await stage.runHeadless();
    const ms = await timed(stage.runHeadless);
    stage.expectResult(3, 'hello there');
    return { 'Headless task, ms': ms };
  },
};
