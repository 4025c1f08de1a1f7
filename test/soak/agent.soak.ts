import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startProgram } from '../support/program.ts';
import { bash, call, serve } from '../support/served.ts';
import { keys } from '../support/terminal.ts';

const STEPS = 2000;
const TURN_STEPS = 50;
const soon = { 'retry-after-ms': '1' };

/** Ordinary work, with a fault of the service every so often. */
function stepAt(step: number) {
  if (step % 23 === 0) return { status: 529, headers: soon };
  if (step % 197 === 0) return { text: 'Cut off midway.', chunk: 4, fault: 'drop' };
  if (step % 101 === 0) return call('bash', { command: `echo ${step}; sleep 100`, timeout: 0.1 });
  if (step % 37 === 0) return call('task', { prompt: `look at part ${step}` });
  const work = [
    bash(`seq ${step} ${step + 200}`),
    call('write_file', { path: `file-${step}.txt`, content: `line ${step}\n`.repeat(50) }),
    call('read_file', { path: `file-${step - 1}.txt` }),
    bash(`echo ${step} >> log; false`),
  ];
  return { thinking: 'What next?', text: `Step ${step}.`, ...work[step % work.length] };
}

function descendantsOf(pid: number | string): string[] {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    return [...children, ...children.flatMap(descendantsOf)];
  } catch {
    return [];
  }
}

const measure = (pid: number) => ({
  megabytes: Math.round(Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1]) / 1024),
  descriptors: readdirSync(`/proc/${pid}/fd`).length,
  processes: descendantsOf(pid).length,
});

test.skipIf(process.platform !== 'linux')('memory, descriptors and processes level off over 2,000 steps', async () => {
  let step = 0;
  let turn = 0;
  const server = await serve(({ body }) => {
    // The server would otherwise hold every request of the run.
    server.requests.length = 0;
    if (!body.tools?.length) return 'A summary of the work so far.';
    if (!body.tools.some(({ name }) => name === 'task')) return 'The subagent found nothing.';
    if (++step % TURN_STEPS !== 0) return stepAt(step);
    const stalled = { text: `Waiting in turn ${turn}. And so on.`, chunk: 25, fault: 'stall' };
    const stubborn = bash(`setsid sleep 100 & trap '' INT TERM; echo Waiting in turn $((${turn})).; sleep 100`);
    return [`Finished turn ${turn}.`, stalled, stubborn][turn % 3];
  });
  const app = startProgram(['--context-window', '60000', '--max-cost', '1000'], server);

  const samples = [];
  for (turn = 1; turn <= STEPS / TURN_STEPS; turn++) {
    await app.submit(`go on with turn ${turn}`);
    await expect.poll(() => step, { timeout: 120_000 }).toBe(turn * TURN_STEPS);
    await app.waitFor(`${turn % 3 === 0 ? 'Finished' : 'Waiting in'} turn ${turn}.`);
    if (turn % 3 !== 0) app.type(keys.ctrl('c'));
    await app.waitFor((screen) => !/Ctrl\+C stops|stopping/.test(screen));
    samples.push({ step, ...measure(app.pid) });
  }
  console.table(samples.filter((_, index) => index % 4 === 3));

  expect(server.rejections).toEqual([]);
  const quarter = samples.length / 4;
  const peak = (key: string, index: number) =>
    Math.max(...samples.slice(index * quarter, (index + 1) * quarter).map((sample) => sample[key]));
  // The conversation itself stays in memory, to be scrolled through.
  expect(peak('megabytes', 3)).toBeLessThan(peak('megabytes', 1) + 40);
  expect(peak('descriptors', 3)).toBeLessThanOrEqual(peak('descriptors', 0) + 4);
  expect(peak('processes', 3)).toBeLessThanOrEqual(peak('processes', 0) + 2);
});
