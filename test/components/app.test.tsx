import { expect, test } from 'vitest';
import { width } from '../../components/text/wrap.ts';
import type { Command } from '../../src/core/command.ts';
import { keys } from '../support/terminal.ts';
import { call, ESC, mount, numbered, recordingAgent, reply, result, user } from './mount.tsx';

const command = (name: string, run: Command['run']): Command => ({ name, description: `Does ${name}`, run });

test.each([
  ['hello', ['send', 'hello']],
  ['/etc/hosts is wrong', ['send', '/etc/hosts is wrong']],
  ['/tmp is full', ['send', '/tmp is full']],
  ['! ls -l', ['run', 'ls -l']],
  ['quit now', ['send', 'quit now']],
  ['EXIT', ['quit']],
  ['q', ['quit']],
  ['/quit', ['quit']],
])('sending "%s"', (typed, expected) => {
  const app = mount();
  app.type(`${typed}\r`);
  expect(app.did).toEqual([expected]);
});

test('a command gets its argument, and what it throws is shown', async () => {
  const app = mount({ commands: [command('undo', (argument) => Promise.reject(new Error(`No turn ${argument}.`)))] });
  app.type('/undo  3\r');
  await app.sees('✗ No turn 3.');
});

test('a command that is unknown, or must wait, says so and keeps the draft', async () => {
  const app = mount({ commands: [command('undo', async () => expect.unreachable())] });
  app.type('/nope it\r');
  await app.sees('Unknown command /nope');
  expect(app.draft()).toBe('/nope it');
  app.type(keys.ctrl('c'));
  app.work();
  app.type('/undo\r');
  await app.sees('/undo must wait');
  expect([app.did, app.draft()]).toEqual([[], '/undo']);
});

test('Ctrl+C stops the turn and returns queued messages, and more presses at once do nothing', async () => {
  const app = mount();
  app.work();
  app.store.dispatch({ type: 'queue', queue: ['first'] });
  await app.sees('queued first');
  app.type('second', '\x03\x03\x03\x03');
  expect([app.did, app.draft()]).toEqual([[['interrupt']], 'first\nsecond']);
});

test('Ctrl+C stops a new turn, however soon after the last stop', () => {
  const app = mount();
  app.work();
  app.type(keys.ctrl('c'), 'again\r');
  app.work();
  app.type(keys.ctrl('c'));
  expect(app.did).toEqual([['interrupt'], ['send', 'again'], ['interrupt']]);
});

test('when idle, Ctrl+C clears the draft, Up brings it back, and two on an empty draft quit', () => {
  const app = mount();
  app.type('draft', keys.ctrl('c'));
  expect(app.draft()).toBe('');
  app.type(keys.up);
  expect(app.draft()).toBe('draft');
  app.type(keys.ctrl('c'), keys.ctrl('c'));
  expect(app.did).toEqual([]);
  app.type(keys.ctrl('c'));
  expect(app.did).toEqual([['quit']]);
});

test('Esc closes what is open before it stops the turn', () => {
  const app = mount();
  app.work();
  app.type('/', ESC, keys.ctrl('f'), ESC);
  expect(app.did).toEqual([]);
  app.type(ESC);
  expect(app.did).toEqual([['interrupt']]);
});

test('Ctrl+D quits on an empty draft only', () => {
  const app = mount();
  app.type('a', keys.ctrl('d'));
  expect(app.did).toEqual([]);
  app.type(keys.backspace, keys.ctrl('d'));
  expect(app.did).toEqual([['quit']]);
});

test('Shift+Tab goes round the modes, never into yolo', () => {
  const app = mount();
  app.store.dispatch({ type: 'status', status: { mode: 'yolo' } });
  const modes = Array.from({ length: 4 }, () => {
    app.type(keys.shiftTab);
    return app.store.getState().status.mode;
  });
  expect(modes).toEqual(['plan', 'ask', 'auto', 'plan']);
});

test('opening a conversation closes the old one, and a failure keeps it', async () => {
  const next = recordingAgent([user('the other')]);
  let tries = 0;
  const open = () => (tries++ === 0 ? Promise.reject(new Error('No such conversation.')) : Promise.resolve(next.agent));
  const commands = [command('resume', (_, ui) => ui.open({ kind: 'new' }))];
  const app = mount({ log: [user('this one')], commands, open });
  app.type('/resume\r');
  await app.sees(/this one.*No such conversation/s);
  app.type('/resume\r');
  await app.sees('the other');
  app.type('hi\r');
  expect([app.did, next.did]).toEqual([[['close']], [['send', 'hi']]]);
});

test('/help fits one screen of 80x24 with twenty commands', async () => {
  const commands = Array.from({ length: 17 }, (_, index) => command(`command${index}`, async () => {}));
  const app = mount({ commands, columns: 80, rows: 24 });
  app.type('/help\r');
  await app.sees(/Ctrl\+T.*\/command16.*\/quit/s);
  expect(app.text()).not.toContain('PgDn ·');
  expect(app.text()).not.toContain('more line');
});

test.each([
  [100, /● running \d+ s · step 3 · turn \d+ s · opus · auto, sandboxed · context 4% · \$0\.03 · Ctrl\+C stops$/],
  [60, /● running \d+ s · opus · auto, sandboxed · Ctrl\+C stops$/],
  [40, /● running \d+ s · auto, sandboxed$/],
])('the status bar keeps what matters most in %i columns', async (columns, expected) => {
  const app = mount({ columns });
  app.store.append({
    type: 'spend',
    usage: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 },
    costUsd: 0.03,
    context: 40,
  });
  app.work();
  await app.sees(expected);
});

test('the status bar counts down to a retry, and never passes off an unknown cost as none', async () => {
  const app = mount();
  const activity = {
    kind: 'retrying',
    step: 1,
    turnStartedAt: 0,
    attempt: 2,
    until: Date.now() + 60_000,
    cause: 'Overloaded',
  } as const;
  app.store.append({ type: 'spend', usage: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 }, costUsd: null });
  await app.sees('cost unknown');
  app.store.dispatch({ type: 'activity', activity });
  await app.sees(/retry 2 in \d+ s · Overloaded/);
});

test('the bell rings at the end of a long turn only', async () => {
  const app = mount();
  for (const [ms, bells] of [
    [0, 0],
    [60_000, 1],
  ] as const) {
    app.store.dispatch({ type: 'activity', activity: { kind: 'thinking', step: 1, turnStartedAt: Date.now() - ms } });
    await app.sees('● thinking');
    app.store.dispatch({ type: 'activity', activity: { kind: 'idle' } });
    await app.sees('○ ready');
    expect(app.written.filter((codes) => codes === '\x07')).toHaveLength(bells);
  }
});

test.each([
  [100, 12],
  [99, 20],
  [40, 12],
  [9, 5],
  [2, 2],
])('a frame is exactly the window at %ix%i, with or without a dialog', async (columns, rows) => {
  const lines = numbered('漢字 output that is wide', 30);
  const log = [
    user('漢'.repeat(200)),
    reply('x'.repeat(300), call('a', 'bash', { command: 'make' })),
    result('a', { kind: 'terminal', lines }),
  ];
  const app = mount({ log, columns, rows });
  const check = () => {
    expect(app.text().split('\n')).toHaveLength(rows);
    expect(Math.max(...app.text().split('\n').map(width))).toBeLessThanOrEqual(columns);
  };
  check();
  const before = app.text();
  void app.ui.pick(
    'A title that is longer than the narrow windows',
    lines.map((label) => ({ label, value: label })),
  );
  await app.until(() => expect(app.text()).not.toBe(before));
  check();
});
