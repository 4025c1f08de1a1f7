import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../../src/providers/connect.ts';
import { httpFetch, proxyFor, sdkResponse } from '../../src/providers/http.ts';
import { ask, chatStream, KEY, sources, user } from './support.ts';

const STREAM = chatStream([{ content: 'ok' }], 'stop').raw.join('');

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test('HTTPS_PROXY is asked for a tunnel, and sees its own login but not the key', async () => {
  const seen = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    seen.push({ url, headers });
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n');
  });
  const env = { HTTPS_PROXY: (await listen(proxy)).replace('//', '//me:pass@'), CODING_AGENT_API_KEY: KEY };
  await expect(ask(connect({ baseUrl: 'https://model.invalid', model: 'm' }, sources(env)))).rejects.toThrow(
    'proxy wants a login',
  );
  expect(seen).toMatchObject([
    { url: 'model.invalid:443', headers: { 'proxy-authorization': `Basic ${btoa('me:pass')}` } },
  ]);
  expect(JSON.stringify(seen)).not.toContain(KEY);
});

test('what arrived before a connection broke is still read', async () => {
  const server = createServer((_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('last words', () => response.destroy());
  });
  let arrived: Promise<unknown>;
  const response = await httpFetch({}, (message, init) => {
    arrived = once(message.on('error', () => {}).socket, 'close');
    message.socket.resume();
    return sdkResponse(message, init);
  })(await listen(server));
  await arrived;
  let text = '';
  const read = async () => {
    for await (const bytes of response.body) text += bytes;
  };
  await expect(read()).rejects.toThrow('aborted');
  expect(text).toBe('last words');
});

test('HTTP_PROXY carries plain requests', async () => {
  const seen = [];
  const proxy = createServer((request, response) => {
    seen.push(request.url);
    response.end(STREAM);
  });
  const given = sources({ http_proxy: await listen(proxy) });
  expect((await ask(connect({ baseUrl: 'http://model.invalid', model: 'm' }, given))).stop).toBe('end');
  expect(seen).toEqual(['http://model.invalid/v1/chat/completions']);
});

test.each([
  ['https://api.example.com', 'other.com, EXAMPLE.com', false],
  ['https://api.example.com', '*.example.com', false],
  ['https://example.com', '.example.com:443', false],
  ['https://example.com', '*', false],
  ['https://example.com', 'example.com:8443', true],
  ['https://notexample.com', 'example.com', true],
  ['http://localhost:11434', '', false],
])('%s with NO_PROXY=%s is proxied: %s', (url, NO_PROXY, proxied) => {
  const env = { HTTPS_PROXY: 'proxy:3128', HTTP_PROXY: 'proxy:3128', NO_PROXY };
  expect(proxyFor(new URL(url), env)?.href).toBe(proxied ? 'http://proxy:3128/' : undefined);
});

test('requests share one connection', async () => {
  const ports = new Set();
  const server = createServer((request, response) => {
    ports.add(request.socket.remotePort);
    response.end(STREAM);
  });
  const connection = connect({ baseUrl: await listen(server), model: 'm' }, sources());
  for (let count = 0; count < 3; count++) await ask(connection);
  expect(ports.size).toBe(1);
});

test('a whole reply counts, though its server never hangs up', async () => {
  const baseUrl = await listen(createServer((_, response) => response.write(STREAM)));
  const reply = await ask(connect({ baseUrl, model: 'm' }, { ...sources(), idleTimeoutSeconds: 600 }));
  expect(reply.parts).toEqual([{ type: 'text', text: 'ok' }]);
});

test('an abort does not wait for a proxy that never answers', async () => {
  const controller = new AbortController();
  const proxy = createServer().on('connect', (_, socket) => {
    onTestFinished(() => void socket.destroy());
    controller.abort();
  });
  const given = sources({ HTTPS_PROXY: await listen(proxy) });
  const connection = connect({ baseUrl: 'https://model.invalid', model: 'm' }, given);
  await expect(ask(connection, undefined, { signal: controller.signal })).rejects.toThrow('aborted');
});

test('a kept connection that the server has left is replaced, but a new one that breaks is a failure', async () => {
  const used = new Set();
  let broken = false;
  const server = createServer(({ socket }, response) => {
    if (broken || used.has(socket)) socket.destroy();
    else response.end(STREAM);
    used.add(socket);
  });
  const connection = connect({ baseUrl: await listen(server), model: 'm' }, sources());
  for (let count = 0; count < 3; count++) expect((await ask(connection)).stop).toBe('end');
  broken = true;
  await expect(ask(connection)).rejects.toMatchObject({ remedy: 'retry' });
  expect(used.size).toBe(4);
});

test('a body that is refused while it is still being sent is not mixed with the next', async () => {
  const unread = [];
  const server = createServer((request, response) => {
    // With no end to the response, Node leaves the request unread.
    response.writeHead(429, { 'content-length': 2 }).write('{}');
    unread.push(request);
  });
  const connection = connect({ baseUrl: await listen(server), model: 'm' }, sources({}));
  const size = 12_000_000;
  for (const letter of 'QZ') await expect(ask(connection, [user(letter.repeat(size))])).rejects.toThrow();
  expect((await text(unread[0])).match(/Q+/)[0].length).toBe(size);
});
