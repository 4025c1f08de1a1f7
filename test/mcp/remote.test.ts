import { once } from 'node:events';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { runProgram } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { PATIENT, startMcp } from './support.ts';

/** An MCP server with one tool, which is also its own authorisation server. Tests change its `state`. */
async function startRemote(state = {}) {
  let events: import('node:http').ServerResponse;
  let issued = 0;
  Object.assign(state, { session: 's1', grants: [] });
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    const body = await text(request);
    const json = (value, status = 200, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    if (pathname === '/register') return json({ ...JSON.parse(body), client_id: 'client' });
    if (pathname === '/authorize') {
      const location = `${searchParams.get('redirect_uri')}?code=c&state=${searchParams.get('state')}`;
      return response.writeHead(302, { location }).end();
    }
    if (pathname === '/token') {
      state.grants.push(new URLSearchParams(body).get('grant_type'));
      state.token = `token${++issued}`;
      return json({ access_token: state.token, refresh_token: 'r', token_type: 'Bearer' });
    }
    if (pathname.includes('well-known')) return json({}, 404);
    if (state.token && request.headers.authorization !== `Bearer ${state.token}`) return json({}, 401);
    if (state.sse && request.method === 'GET') {
      events = response.writeHead(200, { 'content-type': 'text/event-stream' });
      return events.write('event: endpoint\ndata: /messages\n\n');
    }
    if (request.method !== 'POST' || (state.sse && pathname !== '/messages')) return json({}, 405);
    if (![undefined, state.session].includes(request.headers['mcp-session-id'])) return json({}, 404);

    const { id, method, params } = JSON.parse(body);
    const result = {
      initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'remote', version: '1' } },
      'tools/list': { tools: [{ name: 'who', inputSchema: { type: 'object' } }] },
      'tools/call': { content: [{ type: 'text', text: request.headers.authorization ?? 'nobody' }] },
    }[method];
    if (result && !state.sse) return json({ jsonrpc: '2.0', id, result }, 200, { 'mcp-session-id': state.session });
    if (result) events.write(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
    response.writeHead(202).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { url: `${origin}/mcp`, state, stop };
}

test('headers are sent, a forgotten session is renewed, and a lost server is explained', async () => {
  const { url, state, stop } = await startRemote({ token: 'abc' });
  const mcp = startMcp({ a: { url, headers: { Authorization: `Bearer \${TOKEN}` } } }, { env: { TOKEN: 'abc' } });
  expect(await mcp.text('mcp__a__who')).toBe('Bearer abc');
  state.session = 's2';
  expect(await mcp.text('mcp__a__who')).toBe('Bearer abc');
  expect(mcp.notices).toEqual([]);
  stop();
  await mcp.slash('reconnect a');
  await expect.poll(() => mcp.notices.at(-1), PATIENT).toMatch(/a in .mcp.json failed: .*(ECONN|closed|hang up)/);
});

test.each(['sse', undefined])('the older SSE transport works with the type %s', async (type) => {
  const { url } = await startRemote({ sse: true });
  expect(await startMcp({ a: { type, url } }).text('mcp__a__who')).toBe('nobody');
});

test('a sign-in is saved privately, refreshed, kept to its address and forgotten on request', async () => {
  const { url, state } = await startRemote({ token: 'unknown' });
  const options = { home: scratch(), env: { BROWSER: 'true' } };
  const mcp = startMcp({ a: { url } }, options);
  await mcp.names();
  expect(mcp.notices).toEqual([expect.stringContaining('needs sign-in')]);

  await mcp.slash('login a');
  await expect.poll(() => mcp.notices.at(-1), PATIENT).toContain('Sign in with your browser');
  const page = new URL(mcp.notices.at(-1).split(' ').at(-1));
  expect((await fetch(`${page.searchParams.get('redirect_uri')}?code=c&state=wrong`)).status).toBe(400);
  await fetch(page);
  await expect.poll(() => mcp.notices.at(-1), PATIENT).toContain('connected, 1 tool');
  const folder = join(mcp.paths.config, 'mcp-tokens');
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);

  state.token = 'expired';
  expect(await startMcp({ b: { url } }, options).text('mcp__b__who')).toBe('Bearer token2');
  expect(await mcp.text('mcp__a__who')).toBe('Bearer token2');
  expect(state.grants).toEqual(['authorization_code', 'refresh_token']);
  expect(await startMcp({ a: { url: (await startRemote()).url } }, options).text('mcp__a__who')).toBe('nobody');

  await mcp.slash('logout a');
  await expect.poll(() => mcp.notices.at(-1), PATIENT).toContain('needs sign-in');
  expect(readdirSync(folder)).toEqual([]);
});

test('coding-agent mcp login signs in through the browser', async () => {
  const { url } = await startRemote({ token: 'unknown' });
  const home = scratch({ browser: '#!/usr/bin/env node\nfetch(process.argv[2]);' });
  chmodSync(join(home, 'browser'), 0o755);
  const options = { home, env: { BROWSER: join(home, 'browser') } };
  await runProgram(['mcp', 'add', 'a', url], options);
  expect(await runProgram(['mcp', 'login', 'a'], options)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('a: connected, 1 tool'),
  });
});
