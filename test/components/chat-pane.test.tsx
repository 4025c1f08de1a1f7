import { expect, test } from 'vitest';
import type { Entry } from '../../src/core/entry.ts';
import { keys } from '../support/terminal.ts';
import { call, ESC, mount, numbered, reply, result, user } from './mount.tsx';

const longChat = numbered('message', 40).map(user);

test('the empty screen teaches the three keys that matter', () => {
  expect(mount().text()).toMatch(/Enter .*Ctrl\+C .*Ctrl\+T /s);
});

test("it shows the user's words, replies, calls, notices and compactions, but not the agent's own messages", () => {
  const own: Entry = { type: 'message', message: { role: 'user', content: [{ type: 'text', text: 'a nudge' }] } };
  const log: Entry[] = [
    user('fix it'),
    reply('On it.', call('a', 'read_file', { path: 'a.ts' })),
    result('a', { kind: 'text', text: '' }),
    reply(call('b', 'bash', { command: 'npm test' })),
    result('b', { kind: 'terminal', lines: [] }, 'error'),
    own,
    { type: 'notice', level: 'error', text: 'No connection.' },
    { type: 'compaction', kept: 1, summary: 'secret summary' },
  ];
  const chat = mount({ log, rows: 16 })
    .text()
    .split('\n')
    .slice(1, 12)
    .map((row) => row.slice(2, 48).trim());
  expect(chat.slice(0, 9)).toEqual([
    '› fix it',
    '',
    'On it.',
    '',
    '✓ read_file a.ts',
    '✗ $ npm test',
    '',
    '✗ No connection.',
    '',
  ]);
  expect(chat[9]).toContain('Compacted');
});

test('thinking is folded to its last rows until it is unfolded by key or click', async () => {
  const app = mount({ log: [reply({ type: 'thinking', text: numbered('thought', 6).join('\n') })] });
  expect(app.text()).toContain('▸ thought 4.');
  expect(app.text()).not.toContain('thought 3.');
  app.type('\x1bt');
  await app.sees('thought 1.');
  app.click('thought 2.');
  await app.lacks('thought 1.');
});

test('a scrolled chat holds its place while a reply streams in and ends, until Esc', async () => {
  const app = mount({ log: longChat });
  app.type(keys.pageUp);
  await app.sees('↓ more');
  const panes = () => app.text().split('\n').slice(0, 12);
  const before = panes();
  app.store.dispatch({ type: 'delta', delta: { type: 'text', text: 'new\n\nwords' } });
  app.store.append(reply('new\n\nwords'));
  app.work();
  await app.sees('running');
  expect(panes()).toEqual(before);
  app.type(ESC);
  await app.sees('words');
  expect(app.did).toEqual([]);
});

test('the wheel scrolls the pane under the pointer, and Ctrl+Home and Ctrl+End go to the ends', async () => {
  const app = mount({ log: longChat });
  app.wheelUp('message 39.');
  await app.lacks('message 40.');
  app.type('\x1b[1;5H');
  await app.sees('message 1.');
  app.type('\x1b[1;5F');
  await app.sees('message 40.');
});

test('only the messages in view are laid out', async () => {
  const read = new Set<number>();
  const log = Array.from({ length: 10_000 }, (_, index) =>
    reply({
      type: 'text',
      get text() {
        read.add(index);
        return `message ${index}.`;
      },
    }),
  );
  const app = mount({ log });
  app.type(keys.pageUp);
  await app.sees('↓ more');
  expect(read.size).toBeLessThan(20);
});

test('the plan stays in view, at its current item, however long it is', () => {
  const items = numbered('step', 20).map(
    (text, index) => ({ text, status: index < 9 ? 'completed' : 'pending' }) as const,
  );
  const log = [reply(call('p', 'todo', { items })), result('p', { kind: 'plan', items }), ...longChat];
  expect(mount({ log }).text()).toMatch(/message 40\..*To do · 9 of 20 done.*☐ step 10\./s);
});

test('search steps from the newest hit to older ones, into output too, and keeps the place', async () => {
  const lines = ['a Needle in output', ...numbered('line', 50)];
  const log = [
    reply(call('a', 'bash', { command: 'make' })),
    result('a', { kind: 'terminal', lines }),
    user('the needle (here)'),
    ...longChat,
  ];
  const app = mount({ log });
  app.type(keys.ctrl('f'), 'needle');
  await app.sees(/the needle \(here\).*1 of 2/s);
  expect(app.styled()).toMatch(/\x1b\[7m(\x1b\[\d+m)?needle/);
  app.type(keys.enter);
  await app.sees(/a Needle in output.*2 of 2/s);
  app.type(' (');
  await app.sees('1 of 1');
  app.type('x');
  await app.sees('no match');
  app.type(ESC);
  await app.lacks('find ›');
  expect(app.text()).toContain('the needle (here)');
});

test('Ctrl+O shows one pane with no borders, where the arrows scroll', async () => {
  const app = mount({ log: longChat });
  app.type(keys.ctrl('o'));
  await app.lacks(/[│╭╰]/);
  expect(app.text()).toMatch(/^› message 40\.$/m);
  app.type(keys.up);
  await app.lacks('message 40.');
  app.type(keys.ctrl('o'));
  await app.sees('╭ Tools');
});

test('control codes in any text that is shown stay away from the terminal', async () => {
  const evil = 'x\x1b]0;owned\x07\x1b[2J\r\x9b1my';
  const view = { kind: 'text', text: evil, summary: evil } as const;
  const log: Entry[] = [
    user(evil),
    reply({ type: 'thinking', text: evil }, evil, call('a', evil, { path: evil })),
    result('a', view, 'error'),
  ];
  const app = mount({ log, rows: 24 });
  app.store.dispatch({ type: 'status', status: { branch: evil, cwd: `/${evil}` } });
  app.store.dispatch({ type: 'queue', queue: [evil] });
  void app.ui.pick(evil, [{ label: evil, detail: evil, value: 1 }]);
  await app.until(() => expect(app.written).toEqual(['\x1b]2;x y · coding-agent\x07']));
  expect(app.styled().replace(/\x1b\[[\d;]*m|\n/g, '')).not.toMatch(/[\x00-\x1f\x7f-\x9f]/);
});
