import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Env } from '../config/paths.ts';
import { UsageError } from '../core/errors.ts';
import { type Endpoint, isLoopback } from './endpoint.ts';

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** The SDKs add headers from the process's environment, which are meant for their vendor alone. Only these pass. */
const SDK_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/**
 * A `fetch` for one endpoint, which adds its key. Node's own is slower to start and to exit, gives up on a slow model
 * after five minutes, and ignores proxies. This one follows no redirect, so the key reaches no other host.
 */
export function fetchFor(endpoint: Endpoint, env: Env): Fetch {
  const base = new URL(endpoint.url);
  const proxy = proxyFor(base, env);
  const own = { ...keyHeaders(endpoint), ...endpoint.headers };
  let transport: ReturnType<typeof openTransport> | undefined;

  return async (url, { method, body, signal, headers } = {}) => {
    transport ??= openTransport(base.protocol === 'https:', proxy);
    const { http, agent } = await transport;
    const passed = [...new Headers(headers)].filter(([name]) => SDK_HEADERS.includes(name));
    const target = new URL(String(url));
    for (const [name, value] of base.searchParams) target.searchParams.set(name, value);
    const request = http.request(target, {
      agent,
      method,
      signal: signal ?? undefined,
      headers: { ...Object.fromEntries(passed), ...own },
    });
    // Once the response has begun, its stream reports the same failure.
    request.on('error', () => {});
    const [response] = (await once(request.end(body), 'response')) as [IncomingMessage];
    return new Response(response, { status: response.statusCode, headers: response.headers as Record<string, string> });
  };
}

/** The address without its query, which `fetchFor` adds to each request. */
export const baseOf = (endpoint: Endpoint): string => endpoint.url.replace(/\?.*/, '');

function keyHeaders({ key, wire, service }: Endpoint): Record<string, string> {
  if (!key) return {};
  if (/[^ -~]/.test(key.value)) {
    throw new UsageError(
      `The key from ${key.source} holds a line break or a character that no key has. Copy it again.`,
    );
  }
  const bearer = { authorization: `Bearer ${key.value}` };
  // Servers that imitate Anthropic differ in which header they read.
  return wire === 'anthropic' && !service ? { ...bearer, 'x-api-key': key.value } : bearer;
}

async function openTransport(secure: boolean, proxy: URL | undefined) {
  const http = secure ? await import('node:https') : await import('node:http');
  // With no timeout, the connection outlives a long command or a pause between turns.
  const options = { keepAlive: true };
  if (!proxy) return { http, agent: new http.Agent(options) };
  if (secure) return { http, agent: new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, options) };
  return { http, agent: new (await import('http-proxy-agent')).HttpProxyAgent(proxy, options) };
}

export function proxyFor(url: URL, env: Env): URL | undefined {
  const setting = (name: string) => env[name.toLowerCase()] || env[name] || '';
  const secure = url.protocol === 'https:';
  const variable = secure ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = setting(variable).trim();
  if (!proxy || (!secure && isLoopback(url))) return undefined;

  const names = [`.${url.hostname}`, `.${url.hostname}:${url.port || (secure ? 443 : 80)}`];
  const exempts = (entry: string) =>
    entry === '*' || names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, '.')));
  if (
    setting('NO_PROXY')
      .toLowerCase()
      .match(/[^\s,]+/g)
      ?.some(exempts)
  )
    return undefined;

  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new UsageError(`${variable} must be an http:// or https:// address.`);
}
