import { type ChildProcess, spawn } from 'node:child_process';
import type { Server, Socket } from 'node:net';
import { text } from 'node:stream/consumers';

/** Runs in the sandbox's network, outside its processes. Sockets keep their network when they are handed over. */
const PROGRAM = `
const net = require('node:net');
process.on('message', (target, outside) => {
  if (target === 'listen') {
    const server = net.createServer().listen(0, '127.0.0.1', () => process.send('listening', server, () => server.close()));
  } else if (outside) {
    const inside = net.connect({ ...target, allowHalfOpen: true, noDelay: true });
    outside.allowHalfOpen = true;
    for (const [from, to] of [[inside, outside], [outside, inside]]) from.on('error', () => to.destroy()).pipe(to);
  }
});
process.on('disconnect', () => process.exit());
`;

export type Relay = ReturnType<typeof createRelay>;

/** The two ways across the sandbox's network boundary. Its process runs only while it is needed. */
export function createRelay(enter: string[]) {
  let child: ChildProcess | undefined;

  function start(): ChildProcess {
    if (child?.connected) return child;
    const [file = '', ...args] = [...enter, process.execPath, '-e', PROGRAM];
    child = spawn(file, args, { cwd: '/', env: {}, detached: true, stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
    child.on('error', () => {}); // The connection that needed it fails, and the next one starts another.
    return child;
  }

  function close(): void {
    child?.kill('SIGKILL');
    child = undefined;
  }

  return {
    /** A server of ours on the sandbox's loopback. */
    listen: () =>
      new Promise<Server>((resolve, reject) => {
        const relay = start();
        const complaint = text(relay.stderr as NodeJS.ReadableStream);
        relay.once('message', (_, server) => resolve(server as Server));
        relay.once('error', reject);
        relay.once('exit', async () => reject(new Error((await complaint).trim())));
        relay.send('listen');
      }).finally(close),

    /** Joins a connection from outside to a server inside. */
    connect(socket: Socket, target: { host: string; port: number }): void {
      start().send(target, socket, (error) => error && socket.destroy());
    },
    close,
  };
}
