import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isAlive } from '../support/alive.ts';
import { exampleFiles } from '../support/docs.ts';
import { scratch } from '../support/scratch.ts';
import { fakeServer, PATIENT, startMcp } from './support.ts';

const LOOKUP = ['mcp_search', 'mcp_call', 'mcp_read'];

test('with no servers there are no tools', async () => {
  const mcp = startMcp(undefined);
  expect([await mcp.names(), await mcp.find('mcp_search'), mcp.notices]).toEqual([[], undefined, []]);
});

test('the example of the docs page works with server-filesystem', async () => {
  const { mcpServers } = JSON.parse(exampleFiles('mcp')['.mcp.json']);
  const mcp = startMcp(mcpServers, { cwd: scratch({ 'docs/a.txt': 'hello', 'secret.txt': '' }) });
  expect(await mcp.names()).toContain('mcp__files__read_text_file');
  expect(await mcp.text('mcp__files__read_text_file', { path: join(mcp.paths.cwd, 'docs/a.txt') })).toBe('hello');
  expect((await mcp.call('mcp__files__read_text_file', { path: join(mcp.paths.cwd, 'secret.txt') })).outcome).toBe(
    'error',
  );
  for (const [tool, readOnly] of [
    ['mcp__files__read_text_file', true],
    ['mcp__files__write_file', false],
  ]) {
    const effects = [{ kind: 'server', tool, readOnly }];
    expect((await mcp.find(tool)).effects({})).toEqual(effects);
    expect((await mcp.find('mcp_call')).effects({ name: tool })).toEqual(effects);
  }
  expect(mcp.notices).toEqual([]);
});

test("server-everything's tools, images, resources and prompts work", async () => {
  const mcp = startMcp({ all: { command: 'mcp-server-everything', env: { PORT: 80, GREETING: `\${NOPE:-hi}` } } });
  expect(await mcp.names()).toContain('mcp__all__echo');
  expect(await mcp.text('mcp_call', { name: 'mcp__all__get-sum', arguments: { a: 1, b: 2 } })).toContain('is 3');
  expect((await mcp.call('mcp__all__get-tiny-image')).content).toContainEqual(
    expect.objectContaining({ mediaType: 'image/png' }),
  );
  const env = JSON.parse(await mcp.text('mcp__all__get-env'));
  expect([env.PORT, env.GREETING, env.ANTHROPIC_API_KEY]).toEqual(['80', 'hi', undefined]);

  const [uri] = (await mcp.text('mcp_search', { query: 'architecture' })).split('\n');
  expect(await mcp.text('mcp_read', { server: 'all', uri })).toContain('Architecture');

  const sent = [];
  const prompt = mcp.commands((...message) => sent.push(message)).find(({ name }) => name === 'mcp__all__args-prompt');
  await prompt.run('"New York" NY');
  await prompt.run('', { prompt: async () => 'Oslo' });
  expect(sent).toEqual([
    [expect.stringContaining('New York, NY'), '/mcp__all__args-prompt "New York" NY', []],
    [expect.stringContaining('Oslo'), '/mcp__all__args-prompt', []],
  ]);
});

test('a slow server is named and holds nothing up, and its tools work once it is there', async () => {
  const mcp = startMcp({ slow: fakeServer({ waitFor: 'go' }), quick: fakeServer() }, { startWaitMs: 0 });
  await mcp.find('mcp__quick__echo');
  expect((await mcp.names()).filter((name) => !name.includes('quick'))).toEqual(LOOKUP);
  expect(mcp.notices).toEqual([expect.stringContaining('slow is slow to start')]);
  const calling = mcp.text('mcp_call', { name: 'mcp__slow__echo', arguments: { a: 1 } });
  writeFileSync(join(mcp.paths.cwd, 'go'), '');
  expect(await calling).toBe('echo {"a":1}');
});

test('hundreds of tools stay out of the request, and a search finds each, new ones too', async () => {
  const mcp = startMcp({ big: fakeServer({ count: 900 }) });
  const tools = await mcp.toolsAtStart();
  expect(tools.map((tool) => tool.name)).toEqual(LOOKUP);
  expect(tools[0].description.length).toBeLessThan(700);
  expect(await mcp.text('mcp_search', { query: 'topic777x' })).toMatch(
    /^mcp__big__topic777x\nDoes topic777x.\nArguments: /,
  );
  expect((await mcp.text('mcp_search', { query: '' })).length).toBeLessThan(5000);
  await expect(mcp.call('mcp_call', { name: 'mcp__big__grown' })).rejects.toThrow('no tool named');
  await mcp.call('mcp__big__grow');
  await expect.poll(() => mcp.text('mcp_search', { query: 'grown' }), PATIENT).toContain('mcp__big__grown');
});

test("a subagent's limits hold for searches and generic calls too", async () => {
  const mcp = startMcp({ a: fakeServer() });
  const allows = (name) => ['mcp__a__echo', 'mcp_search', 'mcp_call'].includes(name);
  const run = async (name, input) =>
    (await mcp.find(name, allows)).run(input, { signal: new AbortController().signal });
  expect(await mcp.names(allows)).toEqual(['mcp__a__echo', 'mcp_search', 'mcp_call']);
  expect(await mcp.find('mcp__a__crash', allows)).toBeUndefined();
  expect((await run('mcp_search', { query: '' })).content.match(/mcp__\w+/g)).toEqual(['mcp__a__echo']);
  await expect(run('mcp_call', { name: 'mcp__a__crash' })).rejects.toThrow('no tool named');
});

test('odd names get distinct valid ones that route back, and odd schemas stay out of the request', async () => {
  const odd = [`${'x'.repeat(89)}1`, `${'x'.repeat(89)}2`, 'a.b', 'a_b', '天気', '時間'];
  const unportable = [
    { anyOf: [{ required: ['a'] }] },
    { properties: { 'a[]': {} } },
    { properties: { a: { type: 'int' } } },
    { properties: { a: { type: 'object', properties: { b: { type: 'array' } } } } },
  ].map((schema, index) => ({ name: `odd${index}`, inputSchema: { type: 'object', ...schema } }));
  const mcp = startMcp({ 'my__server.v2': fakeServer({ tools: [...odd.map((name) => ({ name })), ...unportable] }) });
  const names = (await mcp.names()).slice(5, -3);
  for (const name of names) expect(name).toMatch(/^(?=.{1,64}$)mcp__my_server_v2__[\w-]+$/);
  expect(await Promise.all(names.map((name) => mcp.text(name)))).toEqual(odd.map((name) => `${name} {}`));
  expect(await mcp.text('mcp__my_server_v2__odd0')).toBe('odd0 {}');
});

test('progress shows, an interrupt cancels, and silence times out', async () => {
  const mcp = startMcp({ a: fakeServer(), b: { ...fakeServer(), timeout: 50 } });
  const turn = new AbortController();
  const views = [];
  const show = (view) => views.push(view) && turn.abort();
  await expect(mcp.call('mcp__a__hang', {}, { signal: turn.signal, show })).rejects.toThrow();
  expect(views).toMatchObject([{ summary: '25%' }]);
  await expect.poll(() => mcp.read('heard'), PATIENT).toContain('notifications/cancelled');
  await expect(mcp.call('mcp__b__hang')).rejects.toThrow('timed out');
});

test('what the model cannot take is named, and structured content stands in for text', async () => {
  const mcp = startMcp({ a: fakeServer() });
  const content = [
    { type: 'audio', data: 'AAAA', mimeType: 'audio/wav' },
    { type: 'image', data: btoa('\x89PNG broken'), mimeType: 'image/png' },
    { type: 'resource', resource: { uri: 'a://b', blob: btoa('words'), mimeType: 'text/plain' } },
  ];
  expect(await mcp.text('mcp__a__reply', { content })).toMatch(
    /audio\/wav, 3 bytes.*cannot be decoded.*a:\/\/b:\nwords$/s,
  );
  expect(await mcp.text('mcp__a__reply', { content: [], structuredContent: { a: 1 } })).toBe('{"a":1}');
});

test('a crash is explained, and /mcp or the next call starts the server again', async () => {
  const mcp = startMcp({ a: fakeServer() });
  const cause = 'failed: it ended with 3 (Error: out of cheese)';
  await expect(mcp.call('mcp__a__crash')).rejects.toThrow(cause);
  expect(mcp.notices).toEqual([expect.stringContaining(`a in .mcp.json ${cause}`)]);
  const asked = [];
  await mcp.slash('', {
    pick: async (_, items) => items[0].value,
    ask: async (question) => asked.push(question) && { key: 'y' },
  });
  expect(asked).toMatchObject([{ detail: cause, view: { text: expect.stringContaining('output:\nnoise\nError') } }]);
  await expect.poll(() => mcp.notices.at(-1), PATIENT).toContain('connected, 5 tools');
  await expect(mcp.call('mcp__a__crash')).rejects.toThrow(cause);
  expect(await mcp.text('mcp__a__echo')).toBe('echo {}');
});

test('a server that speaks only the 2026 protocol works', async () => {
  expect(await startMcp({ a: fakeServer({ modern: true }) }).text('mcp__a__echo')).toBe('echo {}');
});

test.each([{}, { waitFor: 'never' }])('closing ends a stubborn server and its child (%o)', async (faults) => {
  const mcp = startMcp({ a: fakeServer({ stubborn: true, ...faults }) });
  await expect.poll(() => mcp.read('pids'), PATIENT).toMatch(/\d+ \d+/);
  await mcp.close();
  await expect.poll(() => mcp.read('pids').split(' ').map(Number).filter(isAlive), PATIENT).toEqual([]);
  expect(mcp.notices).toEqual([]);
});

test('each broken entry gets one message, and the rest work', async () => {
  const mcp = startMcp({
    empty: {},
    list: { command: 'x', args: 'a b' },
    unset: { url: 'http://127.0.0.1/', headers: { Authorization: `\${TOKEN}` } },
    address: { url: 'example.com' },
    missing: { command: 'no-such-program' },
    exits: { command: 'sh', args: ['-c', 'echo bad flag >&2; exit 2'] },
    off: { command: 'no-such-program', disabled: true },
    good: fakeServer(),
  });
  expect(await mcp.names()).toContain('mcp__good__echo');
  expect(mcp.notices).toEqual([
    expect.stringContaining('"empty" in .mcp.json: it needs a "command" or a "url"'),
    expect.stringContaining('"list" in .mcp.json: args: expected array'),
    expect.stringContaining('"unset" in .mcp.json: headers.Authorization: the variable TOKEN is not set'),
    expect.stringContaining('"address" in .mcp.json: url: expected an http or https address'),
    expect.stringContaining('missing in .mcp.json failed: cannot find no-such-program'),
    expect.stringContaining('exits in .mcp.json failed: it ended with 2 (bad flag)'),
  ]);
});

test('a server that never answers is given up on', async () => {
  const mcp = startMcp({ mute: { command: 'sh', args: ['-c', 'cat > /dev/null'] } }, { env: { MCP_TIMEOUT: '50' } });
  expect(await mcp.names()).toEqual(LOOKUP);
  expect(mcp.notices).toEqual([expect.stringMatching(/mute in .mcp.json failed: .*timed out/)]);
});
