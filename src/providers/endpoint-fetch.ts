import type { Env } from '../config/paths.ts';
import { UsageError } from '../core/errors.ts';
import type { Endpoint } from './endpoint.ts';
import { type Fetch, httpFetch, plainHeaders, proxyFor, StaleConnection, sdkResponse } from './http.ts';

/** The SDKs add headers from the process's environment, which are meant for their vendor alone. Only these pass. */
const SDK_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/** A `fetch` for one endpoint, which adds its key. Throws a `UsageError` if the key or the proxy cannot be used. */
export function fetchFor(endpoint: Endpoint, env: Env): Fetch {
  const base = new URL(endpoint.url);
  const own = { ...keyHeaders(endpoint), ...endpoint.headers };
  const fetch = httpFetch(env, sdkResponse);
  proxyFor(base, env);
  return async (url, init) => {
    const passed = Object.entries(plainHeaders(init?.headers)).filter(([name]) => SDK_HEADERS.includes(name));
    const target = new URL(String(url));
    for (const [name, value] of base.searchParams) target.searchParams.set(name, value);
    // Some servers, llama.cpp among them, close the connection after each stream without saying so.
    while (true) {
      try {
        return await fetch(target, { ...init, headers: { ...Object.fromEntries(passed), ...own } });
      } catch (error) {
        if (!(error instanceof StaleConnection)) throw error;
      }
    }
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
