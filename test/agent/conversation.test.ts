import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { runUserCommand } from '../../src/agent/user-command.ts';
import { fakeTool, startLoop } from '../support/loop.ts';
import { call, resultsIn, wordsIn } from '../support/served.ts';

const KEY = 'sk-the-secret';
const mask = (text) => text.replaceAll(KEY, '[key]');

test('a !command and a message that are sent during a turn reach the next step in their order', async () => {
  const shell = fakeTool('bash', () => 'THE OUTPUT');
  const meanwhile = fakeTool('work', () => {
    void loop.chore('!test', (turn) => runUserCommand(turn, shell, 'test'));
    void loop.send('see that');
    return 'ok';
  });
  const loop = await startLoop([call('work'), 'done'], { tools: [meanwhile] });
  expect(await loop.send('go')).toMatchObject({ status: 'done', steps: 2 });
  expect(wordsIn(loop.server.requests[1])).toMatch(/THE OUTPUT.*see that/s);
  expect(loop.server.rejections).toEqual([]);
});

test('a hook that stops the turn loses no queued message', async () => {
  let queued: Promise<unknown>;
  const stopper = fakeTool('work', () => {
    queued = loop.send('next');
    loop.stopTurn();
    return 'ok';
  });
  const loop = await startLoop([call('work'), 'answered'], { tools: [stopper] });
  expect((await loop.send('go')).status).toBe('interrupted');
  expect(await queued).toMatchObject({ status: 'done', text: 'answered' });
});

test('a closed conversation starts no turn', async () => {
  const loop = await startLoop(['ok']);
  await loop.close();
  expect((await loop.send('late')).status).toBe('interrupted');
  expect(loop.server.requests).toEqual([]);
});

test('a message that is sent again after a failure is not doubled, whatever was told in between', async () => {
  let day = 0;
  const loop = await startLoop([{ status: 400 }, { status: 400 }, 'ok'], { facts: () => ({ date: `Day ${++day}` }) });
  loop.parts.mask = mask;
  for (const status of ['failed', 'failed', 'done']) expect((await loop.send(`use ${KEY}`)).status).toBe(status);
  expect(loop.sent().match(/use \[key\]/g)).toHaveLength(1);
});

test('the message of a turn that cannot start is kept, without the key', async () => {
  const loop = await startLoop([]);
  Object.assign(loop.parts, { mask, prefix: () => Promise.reject(new Error(`bad ${KEY}`)) });
  expect(await loop.send(`use ${KEY}`)).toMatchObject({ status: 'failed', text: 'bad [key]' });
  expect(loop.entries('message').map(({ message }) => message.typed)).toEqual(['use [key]']);
});

test('instructions that hold the key are told once, and what a hook says is masked too', async () => {
  const loop = await startLoop(['one', 'two'], { facts: () => ({ rules: `THE RULES ${KEY}` }) });
  loop.parts.mask = mask;
  loop.parts.hooks.beforeStop = async (again) => (again ? undefined : `found ${KEY}`);
  await loop.send('go');
  expect(loop.sent().match(/THE RULES|found \[key\]|sk-the/g)).toEqual(['THE RULES', 'found [key]']);
});

test('results go back in the order of the calls, whichever ends first', async () => {
  const slow = fakeTool('slow', () => loop.until(() => loop.entries('message').length === 3).then(() => 'slow'));
  const calls = [{ name: 'slow' }, { name: 'quick' }];
  const loop = await startLoop([{ calls }, 'ok'], { tools: [slow, fakeTool('quick', () => 'quick')] });
  await loop.send('go');
  expect(resultsIn(loop.server.requests[1])).toEqual(['slow', 'quick']);
});

test('the hooks that follow a call run inside its checkpoint', async () => {
  const order = [];
  const loop = await startLoop([call('write'), 'ok'], { tools: [fakeTool('write', () => 'written')] });
  loop.parts.checkpoints.around = (_, run) => run().finally(() => order.push('checkpoint'));
  loop.parts.hooks.afterCall = async () => void order.push('hook');
  await loop.send('go');
  expect(order).toEqual(['hook', 'checkpoint']);
});

/** Each writing call's checkpoint is recorded when `copy` resolves, after its result. */
function copyLate({ parts }, copy) {
  let copying = Promise.resolve();
  parts.checkpoints.around = (_, run) =>
    run().finally(() => {
      copying = copy();
    });
  parts.checkpoints.recorded = () => copying;
}

test.each([
  ['answered', 'ok', ['stop hook']],
  ['failed', { status: 400 }, []],
])("nothing but the model goes ahead of a command's checkpoint, in a turn that is %s", async (_, last, end) => {
  const order = [];
  const write = fakeTool('write', ({ steer }) => {
    if (steer) void loop.send('steer');
    return 'written';
  });
  const script = [call('write', { steer: true }), call('write', { n: 1 }), call('write', { n: 2 }), last];
  const loop = await startLoop(script, { tools: [write] });
  copyLate(loop, () => setTimeout(50).then(() => order.push('copied')));
  loop.parts.hooks.beforeCall = async () => order.push('hook') && {};
  loop.parts.hooks.beforeStop = async () => void order.push('stop hook');
  loop.store.onEvent(({ entry }) => entry?.message?.typed && order.push(entry.message.typed));
  await loop.send('go');
  expect(order).toEqual(['go', 'hook', 'copied', 'steer', 'hook', 'copied', 'hook', 'copied', ...end]);
});

test('an interrupt while a checkpoint is copied stops the turn, and hands back what was queued', async () => {
  const write = fakeTool('write', () => {
    void loop.send('steer');
    return 'written';
  });
  const loop = await startLoop([call('write'), 'ok'], { tools: [write] });
  const unsent = [];
  copyLate(loop, () => setTimeout(20).then(() => unsent.push(...loop.interrupt())));
  expect(await loop.send('go')).toMatchObject({ status: 'interrupted' });
  expect(unsent).toEqual(['steer']);
});

test('a yes to the step limit does not renew the cost limit', async () => {
  const busy = ({ index }) => ({ ...call('echo', { index }), usage: { input: 100_000, output: 0 } });
  const loop = await startLoop(busy, { tools: [fakeTool('echo', () => 'ok')], maxSteps: 2, maxCost: 1 });
  const asked = loop.answerWith('y');
  expect(await loop.send('go')).toMatchObject({ status: 'stopped', steps: 3 });
  expect(asked.map(({ flag }) => flag)).toEqual(['--max-steps', '--max-cost']);
});
