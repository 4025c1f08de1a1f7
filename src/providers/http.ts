import { once } from 'node:events';
import type { Agent, IncomingMessage } from 'node:http';
import type { Env } from '../config/paths.ts';
import { codeOf, UsageError } from '../core/errors.ts';

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** A kept connection closed before any answer. Most likely the server had left it and never saw the request. */
export class StaleConnection extends Error {}

/** With no room to buffer, a reader that rests leaves the bytes in the kernel, and is not woken for each. */
const AGENT_OPTIONS = { keepAlive: true, highWaterMark: 1 };

const NO_BODY = [204, 205, 304];

export const isLoopback = (url: URL): boolean => /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(url.hostname);

export const plainHeaders = (headers: RequestInit['headers'] = {}): Record<string, string> =>
  Symbol.iterator in headers ? Object.fromEntries(headers) : headers;

/** When a connection breaks, Node's own iterator drops what had arrived but was not yet read. */
async function* bodyOf(message: IncomingMessage): AsyncIterable<Buffer> {
  try {
    yield* message;
  } catch (error) {
    for (let rest = message.read(); rest; rest = message.read()) yield rest;
    throw error;
  }
}

/** Node's `Response` takes any async iterable, which its type does not say. */
const webResponse = (message: IncomingMessage, init: ResponseInit) =>
  new Response(bodyOf(message) as unknown as ReadableStream, init);

/** The vendors' SDKs read events from any async iterable, and a web stream in between would double their cost. */
export function sdkResponse(message: IncomingMessage, init: ResponseInit): Response {
  const isEvents = init.status === 200 && message.headers['content-type']?.startsWith('text/event-stream');
  if (!isEvents) return webResponse(message, init);
  return Object.defineProperty(new Response(null, init), 'body', { value: bodyOf(message) });
}

/**
 * Node's own `fetch` is slower to start and to exit, gives up on a slow model after five minutes, and ignores proxies.
 * This one follows no redirect, so a key reaches no other host.
 */
export function httpFetch(env: Env, respond = webResponse): Fetch {
  const routes = new Map<string, Route>();
  return async (address, { method, body, signal, headers } = {}) => {
    const url = new URL(String(address));
    const route = routes.get(url.origin) ?? (await routeTo(url, env));
    routes.set(url.origin, route);
    signal?.throwIfAborted();
    const request = route.request(url, {
      agent: route.agent,
      method,
      headers: plainHeaders(headers),
    });
    let response: IncomingMessage | undefined;
    // Not the request's own `signal` option: aborting a response that has arrived but is unread crashes the process.
    const hangUp = () => (response ?? request).destroy();
    signal?.addEventListener('abort', hangUp);
    request.on('close', () => signal?.removeEventListener('abort', hangUp));
    // Once the response has begun, its stream reports the same failure.
    request.on('error', () => {});
    request.end(body instanceof URLSearchParams ? String(body) : body);
    [response] = (await once(request, 'response', { signal: signal ?? undefined }).catch((error) => {
      const stale = request.reusedSocket && !signal?.aborted && /ECONNRESET|EPIPE/.test(codeOf(error) ?? '');
      throw stale ? new StaleConnection(error.message, { cause: error }) : error;
    })) as [IncomingMessage];
    const init = { status: response.statusCode, headers: response.headers as Record<string, string> };
    if (!NO_BODY.includes(init.status ?? 0)) return respond(response, init);
    response.resume();
    return new Response(null, init);
  };
}

type Route = Awaited<ReturnType<typeof routeTo>>;

async function routeTo(url: URL, env: Env) {
  const { Agent, request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  // With no timeout, a connection outlives a long command or a pause between turns.
  return { request, agent: (await proxyAgent(url, env)) ?? new Agent(AGENT_OPTIONS) };
}

async function proxyAgent(url: URL, env: Env): Promise<Agent | undefined> {
  const proxy = proxyFor(url, env);
  if (!proxy) return undefined;
  if (url.protocol === 'http:') return new (await import('http-proxy-agent')).HttpProxyAgent(proxy, AGENT_OPTIONS);
  return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, AGENT_OPTIONS);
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
