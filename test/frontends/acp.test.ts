import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import { expect, onTestFinished, test } from 'vitest';
import { fakeServer, PATIENT } from '../mcp/support.ts';
import { isAlive } from '../support/alive.ts';
import { exampleFiles } from '../support/docs.ts';
import { cleanEnv, LAUNCHER } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { call, serve } from '../support/served.ts';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** Starts the shipped bundle as the docs tell an editor to. `answers` are picked in turn; after them, none is. */
async function startEditor(
  script,
  { cwd = scratch(), home = scratch(), answers = [], mcpServers = [], env = {} } = {},
) {
  const model = await serve(script);
  const { args } = JSON.parse(exampleFiles('editors')['settings.json']).agent_servers['coding-agent'];
  const child = spawn(process.execPath, [LAUNCHER, ...args], {
    cwd: home,
    env: cleanEnv({ url: model.url, home, env }),
  });
  const exited = once(child, 'exit');
  onTestFinished(() => child.kill('SIGKILL') && exited);

  const updates = [];
  const questions = [];
  const { agent } = client()
    .onNotification('session/update', ({ params }) => void updates.push(params.update))
    .onRequest('session/request_permission', ({ params }) => {
      questions.push(params);
      return answers.length > 0
        ? { outcome: { outcome: 'selected', optionId: answers.shift() } }
        : new Promise(() => {});
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId, modes } = await agent.request('session/new', { cwd, mcpServers });
  const of = (kind) => updates.filter((update) => update.sessionUpdate === kind);
  return {
    ...{ agent, child, exited, model, updates, questions, sessionId, modes, cwd, home, of },
    said: (kind = 'agent_message_chunk') =>
      of(kind)
        .map((update) => update.content.text)
        .join(''),
    read: (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : ''),
    cancel: () => agent.notify('session/cancel', { sessionId }),
    async prompt(text, ...more) {
      return (await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }, ...more] }))
        .stopReason;
    },
  };
}

test('a turn streams, plans, asks with a diff and edits; another process then loads it', async () => {
  const editor = await startEditor(
    [
      { thinking: 'Hm.', ...call('todo', { items: [{ text: 'Fix it', status: 'in_progress' }] }) },
      call('edit_file', { path: 'a b.txt', old_string: 'two', new_string: '2' }),
      call('write_file', { path: 'new.txt', content: 'new\n' }),
      { text: 'All done.', chunk: 3 },
    ],
    { cwd: scratch({ 'a b.txt': 'one\ntwo\n' }), answers: ['y', 'n'] },
  );
  const { cwd, home, sessionId } = editor;
  const path = join(cwd, 'a b.txt');
  expect(editor.modes.currentModeId).toBe('ask');
  const reason = await editor.prompt(
    'Fix',
    { type: 'resource_link', name: 'a b.txt', uri: pathToFileURL(path).href },
    { type: 'resource', resource: { uri: 'untitled:1', text: 'unsaved words' } },
    { type: 'image', mimeType: 'image/png', data: PIXEL },
  );
  expect(reason).toBe('end_turn');
  expect(JSON.stringify(editor.model.requests[0].body.messages)).toMatch(/two.*unsaved words.*image\/png/);
  expect([editor.said('agent_thought_chunk'), editor.said(), editor.of('agent_message_chunk').length]).toEqual([
    'Hm.',
    'All done.',
    3,
  ]);
  expect(editor.of('plan')).toMatchObject([{ entries: [{ content: 'Fix it', status: 'in_progress' }] }]);
  expect(editor.of('usage_update')).toHaveLength(4);

  const diff = { type: 'diff', path, oldText: 'one\ntwo\n', newText: 'one\n2\n' };
  const [edit, write] = editor.questions.map(({ toolCall }) => toolCall);
  expect(edit).toMatchObject({ kind: 'edit', locations: [{ path }], content: expect.arrayContaining([diff]) });
  expect(write.content).toContainEqual({ type: 'diff', path: join(cwd, 'new.txt'), oldText: null, newText: 'new\n' });
  expect(editor.questions[0].options.map(({ kind }) => kind)).toEqual(['allow_once', 'allow_always', 'reject_once']);
  const course = ({ toolCallId }) => editor.updates.filter((update) => update.toolCallId === toolCallId);
  expect(course(edit)).toMatchObject([
    { status: 'pending' },
    { status: 'in_progress' },
    { status: 'completed', content: [diff] },
  ]);
  expect(course(write)).toMatchObject([{ status: 'pending' }, { status: 'failed' }]);
  expect([editor.read('a b.txt'), editor.read('new.txt')]).toEqual(['one\n2\n', '']);
  editor.child.stdin.end();
  expect(await editor.exited).toEqual([0, null]);

  const later = await startEditor(['Again.'], { cwd, home });
  expect((await later.agent.request('session/list', { cwd })).sessions).toMatchObject([
    { sessionId, title: expect.stringContaining('Fix') },
  ]);
  await later.agent.request('session/load', { sessionId, cwd, mcpServers: [] });
  expect([later.said('user_message_chunk'), later.said()]).toEqual([`Fix\n@"${path}"`, 'All done.']);
  expect(later.of('tool_call_update')[1].content).toEqual([diff]);
  await later.agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: 'More' }] });
  expect(later.model.requests[0].turns.map(({ text }) => text)).toContain('All done.');
  await expect(later.agent.request('session/load', { sessionId: 'nope', cwd, mcpServers: [] })).rejects.toThrow(
    'not found',
  );
});

test('cancel ends a question and a running command, and a plan switches the mode', async () => {
  const running = call('bash', { command: 'echo $$ > pid; echo started; sleep 300' });
  const answers = [];
  const editor = await startEditor([running, running, 'The plan.', 'Done.'], { answers });
  const setMode = (modeId) => editor.agent.request('session/set_mode', { sessionId: editor.sessionId, modeId });
  const asking = editor.prompt('Go');
  await expect.poll(() => editor.questions, PATIENT).toHaveLength(1);
  await editor.cancel();
  expect(await asking).toBe('cancelled');

  await setMode('yolo');
  const working = editor.prompt('Go on');
  await expect.poll(() => editor.of('tool_call_update').at(-1).content?.[0].content.text, PATIENT).toContain('started');
  await editor.cancel();
  expect(await working).toBe('cancelled');
  await expect.poll(() => isAlive(Number(editor.read('pid'))), PATIENT).toBe(false);

  await setMode('plan');
  answers.push('y');
  expect(await editor.prompt('Plan')).toBe('end_turn');
  expect(editor.of('current_mode_update').map((update) => update.currentModeId)).toEqual(['yolo', 'plan', 'auto']);
  await expect(setMode('wild')).rejects.toThrow('the modes are');
});

test("/trust brings in the project's commands, and the editor's servers work", async () => {
  const editor = await startEditor([call('mcp__own__echo', { a: 1 }), 'Done.'], {
    cwd: scratch({ '.claude/commands/greet.md': 'Greet $1.' }),
    mcpServers: [{ name: 'own', env: [], ...fakeServer() }],
    answers: ['y', 'y'],
  });
  const offered = () =>
    editor
      .of('available_commands_update')
      .at(-1)
      ?.availableCommands.map(({ name }) => name);
  await expect.poll(offered, PATIENT).toContain('trust');
  expect(offered()).not.toContain('greet');
  await editor.prompt('/trust');
  expect(offered()).toContain('greet');
  expect(await editor.prompt('/greet Ada')).toBe('end_turn');
  expect(editor.model.requests[1].turns.map(({ text }) => text)).toEqual(
    expect.arrayContaining(['Greet Ada.', 'echo {"a":1}']),
  );
  await editor.prompt('/mcp');
  expect(editor.said()).toContain('- own: connected, 5 tools');
  const { sessions } = await editor.agent.request('session/list', { cwd: editor.cwd });
  expect(sessions).toMatchObject([{ sessionId: editor.sessionId }]);
});

test('a failure reaches the editor with its cause', async () => {
  const editor = await startEditor([], { env: { ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: undefined } });
  await expect(editor.prompt('Hello')).rejects.toThrow('ANTHROPIC_API_KEY');
  await expect(editor.agent.request('session/new', { cwd: 'here', mcpServers: [] })).rejects.toThrow('absolute');
});
