import { expect, test } from 'vitest';
import { readStreamingInput } from '../../components/panes/streaming-input.ts';
import type { LiveTerminal, TerminalView } from '../../src/core/view.ts';
import { keys } from '../support/terminal.ts';
import { call, ESC, mount, numbered, reply, result } from './mount.tsx';

const live = (lines: string[], more: Partial<LiveTerminal> = {}): TerminalView => ({
  kind: 'terminal',
  lines,
  live: { id: 7, fullScreen: false, timeoutSeconds: 120, ...more },
});

async function running(view: TerminalView) {
  const app = mount({
    log: [reply(call('a', 'bash', { command: 'make' }), call('b', 'read_file', { path: 'next.ts' }))],
  });
  app.work();
  app.store.dispatch({ type: 'call-started', id: 'a', at: Date.now() });
  const show = (shown: TerminalView) => app.store.dispatch({ type: 'call-view', id: 'a', view: shown });
  show(view);
  await app.sees(/● \$ make.*(of 120|waits)/);
  return { ...app, show };
}

const finished = [
  reply(call('a', 'read_file', { path: 'a.ts', offset: 3 })),
  result('a', { kind: 'text', text: numbered('source', 30).join('\n'), summary: '30 lines' }),
  reply(call('b', 'bash', { command: 'make' })),
  result('b', { kind: 'terminal', lines: numbered('output', 30), summary: 'exit 2' }, 'error', 1500),
];

test('it follows the running command, under its title and time', async () => {
  const app = await running(live(numbered('line', 50)));
  expect(app.text()).toMatch(/● \$ make +\d+ s of 120.*line 50\..*○ read_file next\.ts/s);
});

test('the time stands still while the timeout does', async () => {
  const app = await running(live(['waiting'], { clock: { usedMs: 12_000 } }));
  expect(app.text()).toContain('12 s of 120');
});

test('scrolled output holds still while more arrives, and moves again at the end', async () => {
  const app = await running(live(numbered('line', 50)));
  app.wheelUp('line 49.');
  await app.lacks('line 50.');
  expect(app.text()).toMatch(/\$ make.*line 48\./s);
  app.show(live(numbered('line', 400).slice(100)));
  app.store.notify('info', 'drawn');
  await app.sees('drawn');
  expect(app.text()).toContain('line 48.');
  app.type(keys.tab, keys.pageDown);
  await app.sees('line 400.');
});

test('an earlier call is picked with the keys and read in full', async () => {
  const app = mount({ log: finished });
  expect(app.text()).toMatch(/✗ \$ make +exit 2 · 1\.5 s.*output 30\./s);
  app.type(keys.tab, keys.up, keys.up);
  await app.sees(/read_file a\.ts +30 lines.*offset: 3.*source 1\./s);
  app.type(keys.pageDown, keys.pageDown, keys.pageDown);
  await app.sees('source 30.');
  app.type(ESC);
  await app.sees('output 30.');
});

test("a click on a call's line in the chat shows it", async () => {
  const app = mount({ log: finished });
  app.click('read_file');
  await app.sees('source 1.');
});

test("a call that became a job shows the job's terminal", async () => {
  const log = [reply(call('a', 'bash', { command: 'serve' })), result('a', { kind: 'terminal', lines: ['old'] })];
  const app = mount({ log });
  app.store.dispatch({
    type: 'jobs',
    jobs: [{ id: 3, callId: 'a', command: 'serve', startedAt: 0, view: live(['GET /']) }],
  });
  await app.sees(/● \$ serve +job 3.*GET \/.*1 job/s);
});

test("a subagent shows its calls and its command's output", () => {
  const calls = [{ name: 'bash', subject: 'rg todo', status: 'running' as const }];
  const view = { kind: 'subagent', calls, current: live(['a.ts:1']), text: '' } as const;
  const app = mount({ log: [reply(call('a', 'task', { prompt: 'look' })), result('a', view)] });
  expect(app.text()).toMatch(/task look.*● bash rg todo.*a\.ts:1/s);
});

test('arguments show as they stream', async () => {
  const app = mount();
  app.store.dispatch({ type: 'delta', delta: { type: 'call', name: 'write_file' } });
  app.store.dispatch({
    type: 'delta',
    delta: { type: 'arguments', text: '{"path": "a.py", "content": "say(\\"\\u6f22\\")\\nnext\\' },
  });
  await app.sees(/○ write_file a\.py.*say\("漢"\).*next /s);
});

test('of long arguments, the subject and the latest lines are read', () => {
  const json = JSON.stringify({ path: 'big.txt', content: numbered('line', 50_000).join('\n') });
  const { input, latest } = readStreamingInput(json.slice(0, -2));
  expect(input.path).toBe('big.txt');
  expect(latest).toMatch(/\nline 49999\.\nline 50000\.$/);
  expect(latest.length).toBeLessThan(5000);
});

test('Ctrl+T hands every key to the command, at the visible size, and takes them back', async () => {
  const app = await running(live(['name?']));
  app.type(keys.ctrl('t'));
  await app.sees('your keys go to the command');
  app.type('é\r', keys.up, '\x1bOP', keys.ctrl('c'), keys.ctrl('t'), 'mine');
  const typed = ['é', '\r', keys.up, '\x1bOP', '\x03'].map((bytes) => ['type', 7, bytes]);
  expect(app.did).toEqual([['hold', 7, { columns: 96, rows: 11 }], ...typed, ['release', 7]]);
  expect(app.draft()).toBe('mine');
});

test('a second Ctrl+C stops the turn while the command has the keyboard', async () => {
  const app = await running(live([]));
  app.type(keys.ctrl('t'), keys.ctrl('c'), keys.ctrl('c'));
  expect(app.did).toEqual([['type', 7, '\x03'], ['release', 7], ['interrupt']]);
});

test('the keyboard comes back when the command ends', async () => {
  const app = await running(live([]));
  app.type(keys.ctrl('t'));
  await app.sees('your keys go to the command');
  app.store.append(result('a', { kind: 'terminal', lines: [] }));
  await app.sees('type to steer');
});

test('a password typed without Ctrl+T never becomes a message', async () => {
  const app = await running(live(['Password:'], { waitingFor: 'password' }));
  app.type('hunter2\r');
  expect(app.text()).toContain('Ctrl+T to type the password');
  expect([app.did, app.draft()]).toEqual([[], '']);
  expect(app.written).toContain('\x07');
});

test('a full-screen program is shown from its top, and blank rows at the end are left out', async () => {
  const app = await running(live(numbered('row', 30), { fullScreen: true }));
  expect(app.text()).toMatch(/row 1\..*more lines/s);
  app.show(live(['alone', ...Array(29).fill('')], { fullScreen: true }));
  await app.sees(/alone.*\n.*○ read_file/);
});

test('the padding of a wide line does not wrap into blank rows', async () => {
  const app = await running(live([`\x1b[41m${'first'.padEnd(120)}\x1b[49m`, 'second']));
  expect(app.text()).toMatch(/first.*\n.*second/);
});
