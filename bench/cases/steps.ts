import type { Case } from '../agent.ts';
import { median, memoryMb } from '../measure.ts';
import { DONE, PATIENCE_MS, PROMPT, setStage, shellCall } from '../stage.ts';

const STEPS = 150;

export const steps: Case = {
  name: 'steps',
  race: true,
  async run(agent) {
    const memory: number[] = [];
    const stage = await setStage(agent, (step) => {
      // Read while the model is thinking, which is not timed.
      if (step % 10 === 0) memory.push(memoryMb(terminal.pid));
      const command = `echo ${step} > file-${step}.txt; seq -f 'step ${step}, line %g' 60`;
      return step < STEPS ? shellCall(agent, command) : DONE;
    });
    const terminal = stage.start(PROMPT);
    await terminal.waitFor(DONE, PATIENCE_MS);
    stage.expectResult(STEPS, `step ${STEPS - 1}, line 60`);
    const waits = Array.from({ length: STEPS }, (_, step) => stage.waitBefore(step + 1));
    return {
      'Step overhead, ms': median(waits),
      'The same near step 150, ms': median(waits.slice(-20)),
      'Memory over 150 steps, MB': Math.max(...memory),
    };
  },
};
