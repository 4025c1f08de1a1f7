import { spawnSync } from 'node:child_process';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { hostname } from 'node:os';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasBubblewrap, sandboxedShell } from '../support/sandbox.ts';
import { until } from '../support/shell.ts';

const hasCurl = spawnSync('curl', ['-V']).status === 0;
const ownName = await lookup(hostname(), { all: true }).catch(() => []);
const ownNameIsLoopback = ownName.length > 0 && ownName.every(({ address }) => address === '127.0.0.1');
/** Loopback normally skips the proxy. The tests' servers stand in for the internet. */
const VIA_PROXY = `curl -sS --noproxy ''`;

async function listen(server) {
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

const serve = () => listen(createServer((request, response) => response.end(`outside got ${request.url}`)));

/** Returns, as a job, once the server listens. */
const startServer = (port = 0) =>
  `${process.execPath} -e 'require("http").createServer((_, r) => r.end("inside")).listen(${port}, function () {
    require("fs").writeFileSync("port", String(this.address().port)) })' & until [ -s port ]; do sleep 0.02; done; cat port`;

describe.skipIf(!hasBubblewrap || !hasCurl)('the network, in bubblewrap', () => {
  test('a server is reached from the next command and from outside, until a later command kills it', async () => {
    const { bash } = sandboxedShell();
    const port = Number.parseInt((await bash(`${startServer()}; export SERVER=$!`)).content, 10);
    expect((await bash(`curl -sS localhost:${port}`)).content).toBe('inside\n[exit code 0]');
    const get = () =>
      fetch(`http://127.0.0.1:${port}`).then(
        (response) => response.text(),
        () => 'closed',
      );
    expect(await get()).toBe('inside');
    await bash('kill $SERVER');
    await until(async () => (await get()) === 'closed');
    expect((await bash(`curl -sS localhost:${port}`)).content).not.toContain('Sandbox');
  });

  test("the user's own server is out of reach, and the model hears the way through and that its port is taken", async () => {
    const { bash } = sandboxedShell();
    const port = await serve();
    const { content } = await bash(`curl -s 127.0.0.1:${port}`);
    expect(content).toMatch(
      /^\(no output\)\n\[exit code 7\]\n\[Sandbox: The server on port \d+ is the user's.*unsandboxed: true/,
    );
    expect((await bash(startServer(port))).content).toContain(`Port ${port} is taken`);
  });

  test('the proxy asks about each host, for plain requests and for tunnels', async () => {
    const [allowed, refused] = [await serve(), await serve()];
    const { bash } = sandboxedShell({ allowHost: async (host, port) => host === '127.0.0.1' && port === allowed });
    const both = (port) => bash(`${VIA_PROXY} 127.0.0.1:${port}/plain; ${VIA_PROXY} -p 127.0.0.1:${port}/tunnel`);
    expect((await both(allowed)).content).toBe('outside got /plainoutside got /tunnel\n[exit code 0]');
    const { content } = await both(refused);
    expect(content).not.toContain('outside got');
    expect(content).toContain(`[Sandbox: A connection to 127.0.0.1:${refused} was not allowed`);
  });

  test.runIf(ownNameIsLoopback)('a name that leads to this machine is asked about again, by its address', async () => {
    const allowed = new Set([hostname().toLowerCase()]);
    const { bash } = sandboxedShell({ allowHost: async (host) => allowed.has(host) });
    const request = `${VIA_PROXY} ${hostname()}:${await serve()}/`;
    expect((await bash(request)).content).toMatch(/connection to 127.0.0.1:\d+ was not allowed/);
    allowed.add('127.0.0.1');
    expect((await bash(request)).content).toContain('outside got /');
  });

  test("requests go on through the user's own proxy", async () => {
    const tunnels = [];
    const usersProxy = await listen(
      createServer().on('connect', ({ url, headers }, socket) => {
        tunnels.push([url, headers['proxy-authorization']]);
        socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
      }),
    );
    const target = `127.0.0.1:${await serve()}`;
    const env = { HTTPS_PROXY: `http://me:secret@127.0.0.1:${usersProxy}` };
    const { bash } = sandboxedShell({ allowHost: async () => true, env });
    expect((await bash(`env; ${VIA_PROXY} https://${target}`)).content).not.toContain('secret');
    expect(tunnels).toEqual([[target, `Basic ${btoa('me:secret')}`]]);
  });

  test('the timeout waits with a question, and an interrupt withdraws it', async () => {
    const questions = [];
    const allowHost = (_host, _port, signal) => {
      questions.push(signal);
      return once(signal, 'abort').then(() => false);
    };
    const { bash, interrupt, userBash } = sandboxedShell({ allowHost });
    const result = bash(`${VIA_PROXY} -p 127.0.0.1:${await serve()}`, { timeout: 1 });
    const question = await until(() => questions[0]);
    await userBash('sleep 1');
    await interrupt();
    expect((await result).outcome).toBe('interrupted');
    await until(() => question.aborted);
  });
});
