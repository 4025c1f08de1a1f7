import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Env } from '../config/paths.ts';

const PATIENCE_MINUTES = 5;

/** Fails silently, as on a machine with no desktop, so the caller also shows the address. */
export function openBrowser(url: URL, env: Env): void {
  const program = env.BROWSER || (process.platform === 'darwin' ? 'open' : 'xdg-open');
  spawn(program, [url.href], { env, stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

/** Listens on loopback for the browser to come back from a sign-in page with this `state`. */
export async function listenForBrowser(port = 0) {
  const state = randomUUID();
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve, reject) => {
    setTimeout(reject, PATIENCE_MINUTES * 60_000, new Error('it was not finished in time')).unref();
    server.on('request', (request, response) => {
      const query = new URLSearchParams(request.url?.replace(/^[^?]*/, ''));
      response.setHeader('content-type', 'text/plain');
      if (query.get('state') !== state) response.writeHead(400).end('This is not the sign-in that was started.');
      else response.end('You can close this tab and go back to coding-agent.', () => resolve(query));
    });
  });
  // Nobody waits for the answer to a sign-in that failed earlier.
  answer.catch(() => {});
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    // A fixed port goes with an address that was registered by hand, and Claude Code's is this one.
    redirectUrl: `http://${port ? 'localhost' : '127.0.0.1'}:${(server.address() as AddressInfo).port}/callback`,
    state,
    answer,
    close: () => server.close().closeAllConnections(),
  };
}
