import {
  Client,
  type ListChangedHandlers,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { name, version } from '../../package.json';
import { orAbort } from '../agent/abort.ts';
import type { Env } from '../config/paths.ts';
import { serverFetch } from './fetch.ts';
import type { Account } from './oauth.ts';
import type { RemoteSettings, ServerEntry } from './settings.ts';
import { ProgramTransport } from './stdio.ts';

export interface ConnectOptions {
  cwd: string;
  env: Env;
  account?: Account;
  /** Gives up connecting. */
  signal: AbortSignal;
  /** The longest that one request of the handshake may take. */
  timeout: number;
  listChanged: ListChangedHandlers;
  onLog(text: string): void;
  onClose(cause: string): void;
}

export const statusOf = (error: unknown) => (error instanceof SdkHttpError ? error.status : undefined);

/**
 * Tries the handshake that nearly every server knows first: probing for the 2026 protocol makes some older servers
 * exit or fall silent. Only a server that turns it down is offered the newer protocol, and then the older transport.
 */
export async function connect({ settings }: ServerEntry, options: ConnectOptions): Promise<Client> {
  const open = async () =>
    'command' in settings
      ? ProgramTransport.launch(settings, options.cwd, options.env, options.onLog)
      : remoteTransport(settings, settings.type === 'sse', options);
  try {
    return await handshake(await open(), 'legacy', options);
  } catch (error) {
    const status = statusOf(error) ?? 0;
    const later: (() => Promise<Client>)[] = [];
    if (error instanceof ProtocolError || [400, 404].includes(status)) {
      later.push(async () => handshake(await open(), { pin: '2026-07-28' }, options));
    }
    if ('url' in settings && [400, 404, 405].includes(status)) {
      later.push(() => handshake(remoteTransport(settings, true, options), 'legacy', options));
    }
    for (const attempt of later) {
      const client = await attempt().catch(() => undefined);
      if (client) return client;
    }
    throw error;
  }
}

function remoteTransport({ url, headers }: RemoteSettings, sse: boolean, { account, env }: ConnectOptions): Transport {
  const options = { requestInit: { headers }, authProvider: account?.provider, fetch: serverFetch(env) };
  return new (sse ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), options);
}

async function handshake(transport: Transport, mode: 'legacy' | { pin: string }, options: ConnectOptions) {
  const { signal, timeout, listChanged } = options;
  const ending = () => (transport instanceof ProgramTransport ? transport.ending : undefined);
  // An empty logger keeps the library off the screen.
  const client = new Client({ name, version }, { versionNegotiation: { mode }, listChanged, logger: {} });
  try {
    await orAbort(client.connect(transport, { timeout }), signal);
  } catch (error) {
    await transport.close();
    throw ending() && !(error instanceof ProtocolError) ? new Error(ending()) : error;
  }
  client.onclose = () => options.onClose(ending() ?? 'it closed the connection');
  return client;
}
