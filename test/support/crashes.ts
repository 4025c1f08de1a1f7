import * as fc from 'fast-check';
import { expect } from 'vitest';
import { runProgram, spawnProgram } from './program.ts';
import { scratch } from './scratch.ts';
import { serve, wordsIn } from './served.ts';

const moment = fc.record({ request: fc.integer({ min: 1, max: 4 }), ms: fc.integer({ min: 0, max: 40 }) });

/** Kills the agent at seeded moments of one conversation. Each resume must hold all that the model had been sent. */
export async function killAndResume(times: number, seed = 0) {
  let onRequest = () => {};
  const server = await serve((request) => {
    if (request.turns.at(-1).text.endsWith('finish')) return 'finished';
    onRequest();
    const calls = [
      { name: 'bash', input: { command: `echo ${request.index} | tee -a log` } },
      { name: 'write_file', input: { path: `file-${request.index}`, content: 'x' } },
      { name: 'calculate', input: { expression: `${request.index} + 1` } },
    ];
    return { thinking: 'next', text: `step ${request.index}`, calls, chunk: 40, delayMs: 1 };
  });
  const where = { url: server.url, cwd: scratch(), home: scratch() };
  await runProgram(['-p', 'finish'], where);

  for (const { request, ms } of await fc.sample(moment, { seed, numRuns: times })) {
    const { child, exited } = spawnProgram(['-p', '-c', '--mode', 'yolo', 'work'], where);
    child.stdin.end();
    let left = request;
    onRequest = () => --left === 0 && setTimeout(() => child.kill('SIGKILL'), ms);
    expect((await exited).signal).toBe('SIGKILL');
  }
  expect((await runProgram(['-p', '-c', 'finish'], where)).stdout).toBe('finished\n');

  expect(server.rejections).toEqual([]);
  server.requests.map(wordsIn).reduce((earlier, later) => {
    expect(later.startsWith(earlier)).toBe(true);
    return later;
  });
}
