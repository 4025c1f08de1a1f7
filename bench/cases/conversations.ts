import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findPaths } from '../../src/config/paths.ts';
import { entryFor } from '../../src/core/entry.ts';
import { type Message, text } from '../../src/core/message.ts';
import { fileFor } from '../../src/sessions/catalogue.ts';
import { toLine, VERSION } from '../../src/sessions/format.ts';
import { keys } from '../../test/support/terminal.ts';
import type { Agent, Case } from '../agent.ts';
import { cpuMs, echoMs, median, timed, untilTyping } from '../measure.ts';
import { markdown } from '../samples.ts';
import { DONE, type Stage, setStage } from '../stage.ts';

const origin = { service: 'bench', model: 'bench' };

/** A question, a call, its result and an answer, in turn. */
function message(n: number): Message {
  const id = `call_${Math.floor(n / 4)}`;
  const output = `line ${n} of the output\n`.repeat(20);
  const messages: Message[] = [
    { role: 'user', content: [text(`Question ${n}`)], typed: `Question ${n}` },
    { role: 'assistant', origin, parts: [{ type: 'call', id, name: 'bash', input: { command: `cat log-${n}` } }] },
    { role: 'result', callId: id, outcome: 'ok', content: [text(output)], view: { kind: 'text', text: output }, ms: 5 },
    { role: 'assistant', origin, parts: [text(`Answer ${n}\n\n${markdown(2000)}`)] },
  ];
  return messages[n % 4];
}

/** Saves a conversation of `count` messages whose last words are DONE. */
function save({ cwd, home }: Stage, count: number, title: string) {
  const messages = Array.from({ length: count - 2 }, (_, n) => message(n));
  messages.push(message(0), { role: 'assistant', origin, parts: [text(DONE)] });
  const file = fileFor(findPaths(cwd, { HOME: home }), randomUUID());
  const header = toLine({ type: 'conversation', version: VERSION, cwd, createdAt: new Date().toISOString(), title });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, header + messages.map(entryFor).map(toLine).join(''));
}

/** Resumes a conversation of about `count` messages, in a home that has seen an earlier start. */
async function resume(agent: Agent, count: number) {
  const stage = await setStage(agent, () => DONE);
  save(stage, count - (count % 4) + 2, 'The conversation');
  const earlier = stage.start('--continue');
  await earlier.waitFor(DONE);
  await earlier.close();
  const launched = performance.now();
  const terminal = stage.start('--continue');
  await terminal.waitFor(DONE);
  return { terminal, ms: performance.now() - launched };
}

const PRESSES = 100;

async function keysAndScrolling(agent: Agent, count: number) {
  const { terminal } = await resume(agent, count);
  await sleep(1000);
  const echoes: number[] = [];
  const cpuBefore = cpuMs(terminal.pid);
  while (echoes.length < PRESSES) echoes.push(await echoMs(terminal));
  const cpu = (cpuMs(terminal.pid) - cpuBefore) / PRESSES;
  const scrolls: number[] = [];
  while (scrolls.length < PRESSES) {
    const toEnd = scrolls.length % 2 === 1;
    const scroll = () => {
      terminal.type(toEnd ? keys.pageDown : keys.pageUp);
      return terminal.waitFor((text) => text.includes(DONE) === toEnd);
    };
    scrolls.push(await timed(scroll));
  }
  const size = `with ${count.toLocaleString('en')} messages, ms`;
  return {
    [`Key echo ${size}`]: median(echoes),
    [`CPU for a key's frame ${size}`]: cpu,
    [`Scrolling a page ${size}`]: median(scrolls),
  };
}

export const longConversation: Case = {
  name: 'long-conversation',
  run: async (agent) => ({ ...(await keysAndScrolling(agent, 10)), ...(await keysAndScrolling(agent, 10_000)) }),
};

export const resuming: Case = {
  name: 'resume',
  run: async (agent) => ({
    'Resume 10 messages to first frame, ms': (await resume(agent, 10)).ms,
    'Resume 5,000 messages to first frame, ms': (await resume(agent, 5000)).ms,
  }),
};

export const picker: Case = {
  name: 'picker',
  async run(agent) {
    const stage = await setStage(agent, () => DONE);
    for (let n = 0; n < 1000; n++) save(stage, 50, `Saved topic ${n}`);
    const terminal = stage.start();
    await untilTyping(terminal);
    terminal.type(keys.ctrl('c'));
    await terminal.submit('/resume');
    return { '/resume on 1,000 conversations, ms': await timed(() => terminal.waitFor('Saved topic')) };
  },
};
