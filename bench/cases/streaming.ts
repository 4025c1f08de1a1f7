import { setTimeout as sleep } from 'node:timers/promises';
import type { Terminal } from '../../test/support/terminal.ts';
import type { Agent, Case } from '../agent.ts';
import { cpuMs, echoMs, median } from '../measure.ts';
import { codeBlock, markdown } from '../samples.ts';
import { DONE, PATIENCE_MS, PROMPT, START_UP_MS, setStage } from '../stage.ts';

/** Frames are counted by the code that begins a synchronised update, which not every agent sends. */
const framesOf = (terminal: Terminal) => terminal.raw.split('\x1b[?2026h').length - 1;

/** Streams 16 characters every 5 ms, and types `keyCount` keys meanwhile. */
async function stream(agent: Agent, text: string, keyCount: number) {
  let start: { at: number; cpu: number; frames: number } | undefined;
  const stage = await setStage(agent, async () => {
    await sleep(START_UP_MS);
    start = { at: performance.now(), cpu: cpuMs(terminal.pid), frames: framesOf(terminal) };
    return { text: text + DONE, chunk: 16, delayMs: 5 };
  });
  const terminal = stage.start(PROMPT);
  await terminal.waitFor(() => start);
  const echoes: number[] = [];
  while (echoes.length < keyCount) {
    await sleep(300);
    echoes.push(await echoMs(terminal));
  }
  await terminal.waitFor(DONE, PATIENCE_MS);
  return {
    echo: median(echoes),
    cpu: cpuMs(terminal.pid) - start.cpu,
    frames: framesOf(terminal) - start.frames,
    seconds: (performance.now() - start.at) / 1000,
  };
}

export const streaming: Case = {
  name: 'stream',
  race: true,
  async run(agent) {
    const { echo, cpu, frames, seconds } = await stream(agent, markdown(20_000), 15);
    return {
      'CPU for a streamed reply, ms': cpu,
      'Key echo while streaming, ms': echo,
      ...(frames > 0 && { 'Frames a second while streaming': frames / seconds, 'CPU for a frame, ms': cpu / frames }),
    };
  },
};

export const longCode: Case = {
  name: 'long-code',
  async run(agent) {
    return {
      'CPU for a code block of 20 KB, ms': (await stream(agent, codeBlock(20_000), 0)).cpu,
      'CPU for a code block of 200 KB, ms': (await stream(agent, codeBlock(200_000), 0)).cpu,
    };
  },
};
