import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { listenersOf } from '../shell/listening.ts';
import { readProc } from '../shell/processes.ts';
import type { Relay } from './relay.ts';

const POLL_MS = 250;
/** Keeps a command that listens on every port from using up the agent's descriptors. */
const MAX_PORTS = 100;
/** The relay outlives the last server by this long, for connections that are still open. */
const LINGER_MS = 30_000;

/** Mirrors each port that listens in the network of process `pid` on the user's loopback, and nowhere else. */
export function publishPorts(pid: number, relay: Relay, proxyListener: Server) {
  const proxyPort = (proxyListener.address() as AddressInfo).port;
  const published = new Map<number, Server>();
  /** Ports that were in use outside, and whether the model has heard. */
  const taken = new Map<number, boolean>();
  let inside = new Map<number, string>();
  let neededAt = 0;
  let updating = Promise.resolve();
  let closed = false;

  async function publish(port: number): Promise<void> {
    const server = createServer({ pauseOnConnect: true }, (socket) =>
      relay.connect(socket, { host: inside.get(port) ?? '127.0.0.1', port }),
    );
    published.set(port, server);
    try {
      await once(server.on('error', () => {}).listen(port, '127.0.0.1'), 'listening');
      taken.delete(port);
    } catch {
      published.delete(port);
      if (!taken.has(port)) taken.set(port, false);
    }
  }

  async function mirror(): Promise<void> {
    inside = closed ? new Map() : listeners(pid);
    inside.delete(proxyPort);
    for (const port of [...published.keys(), ...taken.keys()].filter((port) => !inside.has(port))) {
      published.get(port)?.close();
      published.delete(port);
      taken.delete(port);
    }
    if (inside.size > 0) neededAt = performance.now();
    else if (performance.now() - neededAt > LINGER_MS) relay.close();
    const fresh = [...inside.keys()].filter((port) => !published.has(port));
    await Promise.all(fresh.slice(0, MAX_PORTS - published.size).map(publish));
  }

  const refresh = () => (updating = updating.then(mirror));
  const timer = setInterval(refresh, POLL_MS).unref();

  return {
    /** Returns each port that is in use outside, once. */
    async update(): Promise<number[]> {
      await refresh();
      const untold = [...taken].filter(([, told]) => !told).map(([port]) => port);
      for (const port of untold) taken.set(port, true);
      return untold;
    },
    /** The ports of the user's own servers. */
    outside: () =>
      listenersOf('self')
        .map(({ port }) => port)
        .filter((port) => !published.has(port)),
    close(): void {
      closed = true;
      clearInterval(timer);
      void refresh();
    },
  };
}

/** For each listening port, an address that reaches it. */
function listeners(pid: number): Map<number, string> {
  const found = new Map<number, string>();
  // The tables are slow to read, and the counts are not. The proxy accounts for one socket.
  for (const [version, idle] of [['6', 0] as const, ['', 1] as const]) {
    const count = /TCP6?: inuse (\d+)/.exec(readProc(`${pid}/net/sockstat${version}`))?.[1];
    if (Number(count ?? 0) <= idle) continue;
    for (const { address, port } of listenersOf(pid, [`tcp${version}`])) {
      // An IPv4 address, or one mapped into IPv6, is four bytes in reverse.
      const isV4 = !version || address.slice(16, 24) === 'FFFF0000';
      const host = isV4 ? Buffer.from(address.slice(-8), 'hex').reverse().join('.') : '::1';
      found.set(port, host);
    }
  }
  return found;
}
