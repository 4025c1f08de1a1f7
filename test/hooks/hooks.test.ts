import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findPaths } from '../../src/config/paths.ts';
import { createHooks } from '../../src/hooks/hooks.ts';
import { isAlive } from '../support/alive.ts';
import { exampleFiles } from '../support/docs.ts';
import { scratch } from '../support/scratch.ts';

const { signal } = new AbortController();
const call = (name, input) => ({ type: 'call', id: 'c1', name, input });
const result = (outcome = 'ok') => ({ role: 'result', outcome, content: [{ type: 'text', text: 'output' }] });
const on = (event, command, more = {}, matcher = '') => ({ [event]: [{ matcher, hooks: [{ command, ...more }] }] });
const prints = (output) => `echo '${JSON.stringify(output)}'`;
const ls = call('bash', { command: 'ls' });

function setUp(settings, { files = {}, answer = 'n' } = {}) {
  const cwd = scratch(files);
  const seen = { notices: [], questions: [], stops: 0 };
  const hooks = createHooks({
    sources: [{ file: 'config.json', hooks: settings }],
    paths: findPaths(cwd, { HOME: '/home/someone' }),
    env: { PATH: process.env.PATH },
    conversationId: 'id',
    transcriptPath: '/log.jsonl',
    mode: () => 'ask',
    lastReply: () => 'Done.',
    notify: (_, text) => seen.notices.push(text),
    stopTurn: () => seen.stops++,
    ask: async (question) => seen.questions.push(question) && { key: answer },
  });
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : '');
  return { ...hooks, cwd, seen, read };
}

test('the example of the docs page works', async () => {
  const files = { ...exampleFiles('hooks'), 'bad.js': 'let = ;', 'test.js': 'throw "1 test fails"' };
  const hooks = setUp(JSON.parse(files['.coding-agent/config.json']).hooks, { files });
  const write = (path) => call('write_file', { path, content: '' });
  expect((await hooks.beforeCall(write('a/yarn.lock'), signal)).refusal).toContain('Lock files are generated.');
  expect(await hooks.beforeCall(write('bad.js'), signal)).toEqual({});
  expect(await hooks.afterCall(write('bad.js'), result(), signal)).toContain('SyntaxError');
  expect(await hooks.beforeStop(false, signal)).toContain('1 test fails');
  writeFileSync(join(hooks.cwd, 'test.js'), '');
  expect(await hooks.beforeStop(true, signal)).toBeUndefined();
  expect(hooks.seen.notices).toEqual([]);
});

test("a hook reads Claude Code's names on stdin", async () => {
  const events = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'Stop', 'SubagentStop'];
  const hooks = setUp(Object.assign({}, ...events.map((event) => on(event, 'cat >> log'))));
  await hooks.beforeCall(call('edit_file', { path: 'x/../a.ts', old_string: 'a', new_string: 'b' }), signal);
  await hooks.afterCall(call('bash', { command: 'ls', timeout: 2, background: true }), result(), signal);
  await hooks.afterCall(call('read_file', { path: '~/a' }), result('error'), signal);
  await hooks.afterCall(ls, result('refused'), signal);
  await hooks.beforeStop(true, signal);
  await hooks.forSubagent('reviewer').beforeStop(false, signal);
  expect(hooks.read('log').trim().split('\n').map(JSON.parse)).toMatchObject([
    {
      session_id: 'id',
      transcript_path: '/log.jsonl',
      cwd: hooks.cwd,
      permission_mode: 'default',
      hook_event_name: 'PreToolUse',
      tool_name: 'Edit',
      tool_input: { file_path: join(hooks.cwd, 'a.ts'), old_string: 'a', new_string: 'b' },
      tool_use_id: 'c1',
    },
    { tool_name: 'Bash', tool_input: { timeout: 2000, run_in_background: true }, tool_response: { stdout: 'output' } },
    { hook_event_name: 'PostToolUseFailure', tool_input: { file_path: '/home/someone/a' }, error: 'output' },
    { hook_event_name: 'Stop', stop_hook_active: true, last_assistant_message: 'Done.' },
    { hook_event_name: 'SubagentStop', stop_hook_active: false, agent_type: 'reviewer' },
  ]);
});

test.each([
  ['*', undefined, ls, true],
  ['Edit, Bash', undefined, ls, true],
  ['bash', undefined, ls, true],
  ['Write', undefined, call('todo', {}), false],
  ['Task', undefined, call('task', {}), true],
  ['mcp__db__.*', undefined, call('mcp_call', { name: 'mcp__db__drop' }), true],
  ['', 'Bash(git push *)', call('bash', { command: 'npm test && A=1 git push' }), true],
  ['', 'Bash(git push:*)', call('bash', { command: 'git status' }), false],
  ['', 'Edit(src/**)', call('edit_file', { path: 'src/a/b.ts' }), true],
  ['', 'Edit(src/**)', call('read_file', { path: 'src/a/b.ts' }), false],
])('the matcher "%s" with the condition %s chooses rightly', async (matcher, condition, given, runs) => {
  const { refusal } = await setUp(on('PreToolUse', 'exit 2', { if: condition }, matcher)).beforeCall(given, signal);
  expect(refusal !== undefined).toBe(runs);
});

test.each([
  prints({ hookSpecificOutput: { permissionDecision: 'deny', permissionDecisionReason: 'why' } }),
  `${prints({ decision: 'block', reason: 'why' })}; exit 1`,
  `${prints({ hookSpecificOutput: { permissionDecision: 'allow' } })}; echo why >&2; exit 2`,
  `printf '\\357\\273\\277{"decision": "block",\\r\\n"reason": "why"}\\r\\n'`,
])('%s refuses the call', async (command) => {
  expect(await setUp(on('PreToolUse', command)).beforeCall(ls, signal)).toEqual({
    refusal: 'A hook refused this call: why',
  });
});

test.each([
  [ls, { command: 'pwd', timeout: 5000, run_in_background: true }, { command: 'pwd', timeout: 5, background: true }],
  [call('read_file', { path: 'a' }), { file_path: '/b' }, { path: '/b' }],
  [call('mcp_call', { name: 'mcp__a__b' }), { path: 'x' }, { name: 'mcp__a__b', arguments: { path: 'x' } }],
])('updated input %# comes back under our names', async (given, updatedInput, input) => {
  const hooks = setUp(on('PreToolUse', prints({ hookSpecificOutput: { updatedInput } })));
  expect(await hooks.beforeCall(given, signal)).toEqual({ input });
});

test('a hook can have the user asked', async () => {
  const settings = on(
    'PreToolUse',
    prints({ hookSpecificOutput: { permissionDecision: 'ask', permissionDecisionReason: 'risky' } }),
  );
  const refusing = setUp(settings);
  expect((await refusing.beforeCall(ls, signal)).refusal).toContain('the answer was no');
  expect(refusing.seen.questions).toMatchObject([{ detail: 'risky', callId: 'c1' }]);
  expect(await setUp(settings, { answer: 'y' }).beforeCall(ls, signal)).toEqual({});
});

test('context from before a call and plain output from after it reach the model', async () => {
  const hooks = setUp({
    ...on('PreToolUse', prints({ systemMessage: 'hello', hookSpecificOutput: { additionalContext: 'production' } })),
    ...on('PostToolUse', `printf '{"errors": 1}\\033[31m'`),
  });
  await hooks.beforeCall(ls, signal);
  expect(await hooks.afterCall(ls, result(), signal)).toBe('A hook reports:\nproduction\n{"errors": 1}');
  expect(hooks.seen.notices).toEqual(['hello']);
});

test('a flood of output is bounded, and unread input is no fault', async () => {
  const hooks = setUp(on('PostToolUse', 'yes | head -c 1000000'));
  const text = await hooks.afterCall(call('write_file', { path: 'a', content: 'x'.repeat(1e6) }), result(), signal);
  expect(text.length).toBeLessThan(10_100);
  expect(hooks.seen.notices).toEqual([]);
});

test('"continue": false stops the turn, whatever else was decided', async () => {
  const hooks = setUp(on('Stop', prints({ continue: false, stopReason: 'enough', decision: 'block' })));
  expect(await hooks.beforeStop(false, signal)).toBeUndefined();
  expect(hooks.seen).toMatchObject({ stops: 1, notices: [expect.stringContaining('enough')] });
});

test.each([
  ['echo oops >&2; exit 1', {}, 'it ended with 1, oops'],
  ['no-such-program', { args: [] }, 'cannot find no-such-program'],
  [prints({ decision: 'maybe' }), {}, 'not a valid decision'],
  ['sleep 60', { timeout: 0.01 }, 'timed out'],
])('the failure of `%s` is reported once, and refuses only with onFailure', async (command, more, cause) => {
  const hooks = setUp(on('PreToolUse', command, more));
  expect([await hooks.beforeCall(ls, signal), await hooks.beforeCall(ls, signal)]).toEqual([{}, {}]);
  expect(hooks.seen.notices).toEqual([expect.stringMatching(`in config.json failed: .*${cause}`)]);
  const strict = setUp(on('PreToolUse', command, { ...more, onFailure: 'block' }));
  expect((await strict.beforeCall(ls, signal)).refusal).toContain(cause);
});

test('an interrupt kills the whole group, even what ignores SIGTERM', async () => {
  const hooks = setUp(on('Stop', 'trap "" TERM; sleep 60 & echo $$ $! > pids; wait'));
  const turn = new AbortController();
  const stopping = hooks.beforeStop(false, turn.signal);
  await expect.poll(() => hooks.read('pids'), { timeout: 20_000 }).toMatch(/\d+ \d+\n/);
  turn.abort();
  expect(await stopping).toBeUndefined();
  await expect.poll(() => hooks.read('pids').split(' ').map(Number).filter(isAlive), { timeout: 20_000 }).toEqual([]);
  expect(hooks.seen.notices).toEqual([]);
});

test.each([
  ['a child that holds its output', '(until [ -e go ]; do sleep 0.02; done; echo late > log) &', {}],
  ['an async hook', 'until [ -e go ]; do sleep 0.02; done; echo late > log; exit 2', { async: true }],
])('%s does not hold up the turn', async (_, command, more) => {
  const hooks = setUp(on('PreToolUse', command, more));
  expect(await hooks.beforeCall(ls, signal)).toEqual({});
  writeFileSync(join(hooks.cwd, 'go'), '');
  await expect.poll(() => hooks.read('log'), { timeout: 20_000 }).toBe('late\n');
});

test('each broken entry gets one message, and the rest run', async () => {
  const hooks = setUp({
    Nonsense: [],
    Stop: {},
    PreToolUse: [
      { matcher: '(', hooks: [] },
      { hooks: [{ command: 'a', timeout: '5' }, { type: 'prompt', command: 'a' }, { command: 'exit 2' }] },
    ],
  });
  expect(hooks.seen.notices).toEqual([
    expect.stringContaining('hooks.Nonsense in config.json: the events that run here'),
    expect.stringContaining('hooks.Stop in config.json: expected array'),
    expect.stringContaining('hooks.PreToolUse[0] in config.json: Invalid regular expression'),
    expect.stringContaining('hooks.PreToolUse[1].hooks[0] in config.json: timeout: expected number'),
    expect.stringContaining('hooks.PreToolUse[1].hooks[1] in config.json: type: only hooks'),
  ]);
  expect((await hooks.beforeCall(ls, signal)).refusal).toBeDefined();
});
