import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { BlockList, isIP, type LookupFunction, type Server, type Socket } from 'node:net';
import type { PrepareRequestFunctionOpts, PrepareRequestFunctionResult, Server as ProxyServer } from 'proxy-chain';
import { proxyFor } from '../providers/http.ts';
import type { SandboxOptions } from './sandbox.ts';

/** This machine, and the link-local range where a cloud serves its credentials. */
const LOCAL = new BlockList();
LOCAL.addSubnet('0.0.0.0', 8);
LOCAL.addSubnet('127.0.0.0', 8);
LOCAL.addSubnet('169.254.0.0', 16);
LOCAL.addSubnet('::', 127, 'ipv6');
LOCAL.addSubnet('fe80::', 10, 'ipv6');

/** The one way out of the sandbox: an HTTP proxy that asks about each host, and goes on through the user's own. */
export function createProxy({ allowHost, env }: SandboxOptions) {
  const refused = new Set<string>();
  let loading: Promise<ProxyServer> | undefined;

  async function load(): Promise<ProxyServer> {
    const { Server, RequestError } = await import('proxy-chain');

    async function route({
      hostname,
      port,
      isHttp,
      request,
    }: PrepareRequestFunctionOpts): Promise<PrepareRequestFunctionResult> {
      const demand = async (host: string) => {
        if (await whileOpen(request.socket, (signal) => allowHost(host, port, signal))) return;
        if (!request.socket.readableEnded && !request.socket.destroyed) refused.add(`${host}:${port}`);
        throw new RequestError(`The sandbox did not allow a connection to ${host}:${port}.\n`, 403);
      };
      await demand(hostname);
      const upstream = proxyFor(new URL(`${isHttp ? 'http' : 'https'}://${hostname}:${port}`), env);
      if (upstream) return { upstreamProxyUrl: upstream.href };
      if (hostname === 'localhost' || isIP(hostname.replace(/^\[|\]$/g, ''))) return {};

      // Anyone can point a name at this machine, so that is a question of its own. The addresses are then held fixed.
      const addresses = await lookup(hostname, { all: true }).catch(() => {
        throw new RequestError(`${hostname} could not be resolved.\n`, 502);
      });
      for (const { address, family } of addresses) {
        if (LOCAL.check(address, family === 6 ? 'ipv6' : 'ipv4')) await demand(family === 6 ? `[${address}]` : address);
      }
      return { dnsLookup: answerWith(addresses) as PrepareRequestFunctionResult['dnsLookup'] };
    }

    return new Server({ authRealm: 'coding-agent', prepareRequestFunction: route });
  }

  return {
    /** The library loads at the first connection. */
    serve(listener: Server): void {
      Object.assign(listener, { pauseOnConnect: true }).on('connection', async (socket) => {
        socket.on('error', () => socket.destroy());
        loading ??= load();
        (await loading).server.emit('connection', socket);
        socket.resume();
      });
    },

    /** The hosts that were refused since the last call. */
    takeRefused(): string[] {
      const hosts = [...refused];
      refused.clear();
      return hosts;
    },

    close: () => void loading?.then((proxy) => proxy.closeConnections()),
  };
}

/** Withdraws a question once the command that caused it has gone. */
async function whileOpen(socket: Socket, ask: (signal: AbortSignal) => Promise<boolean>): Promise<boolean> {
  const gone = new AbortController();
  const abort = () => gone.abort();
  socket.once('end', abort).once('close', abort);
  try {
    return await ask(gone.signal);
  } finally {
    socket.off('end', abort).off('close', abort);
  }
}

const answerWith =
  (addresses: LookupAddress[]): LookupFunction =>
  (_, { all }, callback) =>
    process.nextTick(callback, null, all ? addresses : addresses[0]?.address, addresses[0]?.family);
