import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { onCleanup } from '../../test/support/cleanup.ts';
import type { Case } from '../agent.ts';
import { allPids, memoryMb, readProc } from '../measure.ts';
import { DONE, PATIENCE_MS, PROMPT, START_UP_MS, setStage, shellCall } from '../stage.ts';

export const flood: Case = {
  name: 'flood',
  race: true,
  async run(agent) {
    const command = shellCall(agent, 'seq 1 5000000');
    const stage = await setStage(agent, (step) => (step === 0 ? sleep(START_UP_MS, command) : DONE));
    const terminal = stage.start(PROMPT);
    const memory: number[] = [];
    const sampling = setInterval(() => memory.push(memoryMb(terminal.pid)), 100);
    onCleanup(() => clearInterval(sampling));
    await terminal.waitFor(DONE, PATIENCE_MS);
    stage.expectResult(1, '99\n');
    return {
      '39 MB of output, ms': stage.waitBefore(1),
      'Memory in the flood, MB': Math.max(...memory, memoryMb(terminal.pid)),
    };
  },
};

const SURVIVAL_MS = 2000;
const GIVE_UP_MS = 5000;

/** Its processes are found by name, because a sandbox gives them other ids. */
const stubbornScript = (name: string) => `
trap '' INT TERM HUP
(exec -a ${name}-child sleep 60) &
setsid bash -c 'exec -a ${name}-setsid sleep 60' &
(setsid bash -c 'exec -a ${name}-daemon sleep 60' &)
exec -a ${name}-command sleep 60
`;

export const interrupt: Case = {
  name: 'interrupt',
  race: true,
  async run(agent) {
    const name = randomUUID();
    const isNamed = (pid: number, role = '') => readProc(pid, 'cmdline').startsWith(`${name}-${role}`);
    const living = () => allPids().filter((pid) => isNamed(pid));
    onCleanup(() => living().map((pid) => process.kill(pid, 'SIGKILL')));

    const stage = await setStage(agent, (step) => (step === 0 ? shellCall(agent, 'bash stubborn.sh') : DONE));
    writeFileSync(join(stage.cwd, 'stubborn.sh'), stubbornScript(name));
    const terminal = stage.start(PROMPT);
    await terminal.waitFor(() => living().length === 4);
    await sleep(500);
    const command = living().find((pid) => isNamed(pid, 'command')) as number;

    const pressed = performance.now();
    terminal.type(agent.interruptKey);
    while (isNamed(command) && performance.now() - pressed < GIVE_UP_MS) await sleep(1);
    const ms = isNamed(command) ? Infinity : performance.now() - pressed;
    await sleep(SURVIVAL_MS);
    return { 'Interrupt to command dead, ms': ms, 'Processes left of 4': living().length };
  },
};
