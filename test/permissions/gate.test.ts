import { expect, test, vi } from 'vitest';
import { setup } from './setup.ts';

const server = (readOnly) => ({ kind: 'server', tool: 'mcp__db__query', readOnly });
const typed = (text, sandboxed = true) => ({ kind: 'input', text, command: 'bash', sandboxed });
const untilAborted = (_question, signal) =>
  new Promise((resolve) => signal.addEventListener('abort', () => resolve({ key: 'n' })));

test.each([
  // read, write, command, MCP tool, read-only MCP tool, typing, typing outside the sandbox
  [{ mode: 'plan' }, 'runs refused refused refused runs refused refused'],
  [{ mode: 'ask' }, 'runs asks asks asks asks asks asks'],
  [{ mode: 'auto' }, 'runs runs runs asks asks runs asks'],
  [{ mode: 'auto', sandbox: false }, 'runs runs asks asks asks asks asks'],
  [{ mode: 'auto', cwd: '.' }, 'runs asks asks asks asks asks asks'],
  [{ mode: 'yolo' }, 'runs runs runs runs runs runs runs'],
])('%o: %s', async (options, expected) => {
  const { outcome, file } = setup(options);
  const effects = [
    file('read', 'a'),
    file('write', 'a'),
    'npm test',
    server(false),
    server(true),
    typed('y\n'),
    typed('y\n', false),
  ];
  const outcomes = [];
  for (const effect of effects) outcomes.push(await outcome(effect));
  expect(outcomes.join(' ')).toBe(expected);
});

test('commands are sandboxed in every mode but yolo', async () => {
  const { decide, command, state } = setup();
  for (const mode of ['plan', 'ask', 'auto', 'yolo']) {
    state.mode = mode;
    expect((await decide(command('ls'))).sandboxed, mode).toBe(mode !== 'yolo');
  }
});

test('a question shows the whole command with nothing concealed, or the diff', async () => {
  const { decide, command, questions, file } = setup();
  const long = 'x'.repeat(100_000);
  await decide(command(`touch ${long} \x1b]0;; touch hidden\x07`));
  expect(questions[0]).toMatchObject({
    callId: 'call-1',
    view: { text: `touch ${long} \\u001b]0;; touch hidden\\u0007` },
  });
  const diff = { kind: 'diff', files: [] };
  await decide(file('write', 'a.txt'), { preview: async () => diff });
  expect(questions[1]).toMatchObject({ title: 'Write a.txt?', view: diff, flag: "--allow 'write(./**)'" });
});

test("a no's reason reaches the model, and a key that was not offered is a no", async () => {
  const { decide, command, state } = setup();
  state.answer = () => ({ key: 'n', reason: 'use pnpm' });
  expect(await decide(command('npm i'))).toEqual({ allowed: false, by: 'user', reason: 'The user said no: use pnpm' });
  state.answer = () => ({ key: 'a' });
  expect((await decide(command('sudo ls'))).allowed).toBe(false);
});

test('one "always" settles the calls that wait beside it', async () => {
  const { decide, command, state, questions } = setup();
  state.answer = () => ({ key: 'a' });
  const decisions = await Promise.all(['npm test a', 'npm test b'].map((text) => decide(command(text))));
  expect(decisions.map(({ by }) => by)).toEqual(['user', 'rule bash(npm test *)']);
  expect(questions).toHaveLength(1);
});

test("an open question holds up neither reading nor another call's interrupt", async () => {
  const { decide, command, state, questions } = setup();
  state.answer = untilAborted;
  const [first, second] = [new AbortController(), new AbortController()];
  const [open, waiting] = [first, second].map(({ signal }) => decide(command('make'), { signal }));
  await vi.waitFor(() => expect(questions).toHaveLength(1));
  expect((await decide(command('ls'))).allowed).toBe(true);
  second.abort();
  expect(await waiting).toMatchObject({ allowed: false, by: 'interrupt' });
  first.abort();
  expect((await open).allowed).toBe(false);
});

test('typing into a job is no way round the checks', async () => {
  const { outcome, state } = setup({ mode: 'auto', rules: { deny: ['bash(git push *)'], allow: ['input(bash)'] } });
  expect(await outcome(typed('ls\n', false))).toBe('runs');
  expect(await outcome(typed('git push\r'))).toBe('refused');
  expect(await outcome(typed('sudo ls\n'))).toBe('asks');
  expect(await outcome(typed('rm -rf .git\n'))).toBe('asks');
  state.mode = 'yolo';
  expect(await outcome(typed('echo \x15rebooz\x7ft\n'))).toBe('refused');
  expect(await outcome(typed('rm -rf '))).toBe('runs');
  expect(await outcome(typed('~\n'))).toBe('refused');
  state.mode = 'plan';
  expect(await outcome(typed('\x03'))).toBe('runs');
  expect(await outcome(typed(''))).toBe('runs');
});

test('connections to one host share a question, whose answer lasts until the next command', async () => {
  const { gate, state, questions, outcome } = setup({ mode: 'auto' });
  state.answer = () => ({ key: 'y' });
  await outcome('npm install');
  expect(await Promise.all(['example.com', 'Example.COM.'].map((host) => gate.allowHost(host, 443)))).toEqual([
    true,
    true,
  ]);
  expect(await gate.allowHost('example.com', 443)).toBe(true);
  expect(questions).toMatchObject([{ callId: 'call-1', flag: "--allow 'host(example.com)'" }]);
  await outcome('npm install');
  state.answer = () => ({ key: 'n' });
  expect(await gate.allowHost('example.com', 443)).toBe(false);
});

test('a host, or every host, can be allowed for good, but never this machine or a bare address with it', async () => {
  const { gate, state, home } = setup({ rules: { deny: ['host(bad.example)'] } });
  state.answer = () => ({ key: 'a' });
  await gate.allowHost('example.com', 443);
  await gate.allowHost('::1', 5432);
  state.answer = () => ({ key: 'e' });
  await gate.allowHost('example.org', 443);
  expect(await gate.allowHost('bad.example', 443)).toBe(false);
  const later = setup({ home }).gate;
  expect(later.rules.all().map(({ text }) => text)).toEqual(['host(example.com)', 'host([::1]:5432)', 'host(*)']);
  expect(await later.allowHost('example.net', 80)).toBe(true);
  expect(await later.allowHost('::1', 5432)).toBe(true);
  for (const host of ['::1', 'localhost', '192.0.2.1', '*']) expect(await later.allowHost(host, 80), host).toBe(false);
});

test('a host is asked about until its last connection gives up', async () => {
  const { gate, state, questions } = setup();
  let asked: AbortSignal;
  state.answer = (question, signal) => {
    asked = signal;
    return untilAborted(question, signal);
  };
  const connections = [new AbortController(), new AbortController()];
  const answers = connections.map(({ signal }) => gate.allowHost('example.com', 443, signal));
  await vi.waitFor(() => expect(questions).toHaveLength(1));
  for (const [index, connection] of connections.entries()) {
    expect(asked.aborted).toBe(false);
    connection.abort();
    expect(await answers[index]).toBe(false);
    if (index === 0) await vi.waitFor(() => expect(questions).toHaveLength(2));
  }
  expect(asked.aborted).toBe(true);
});
