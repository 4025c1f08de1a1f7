import type { Env } from '../config/paths.ts';
import { UsageError } from '../core/errors.ts';
import type { ModelChoice, Wire } from '../core/provider.ts';
import { type Key, type KeySources, keyFor, keyInEnv, MissingKey } from './keys.ts';
import { ANTHROPIC, CUSTOM_KEY_VARIABLE, isLocal, SERVICES, type Service } from './services.ts';

/** A server, and the only key that may go to it. */
export interface Endpoint {
  /** Absent for a base URL. */
  service?: Service;
  /** For messages: the service's name, or the host. */
  label: string;
  wire: Wire;
  url: string;
  key?: Key;
  /** The user's own, beside the key. */
  headers?: Record<string, string>;
}

export interface Route {
  endpoint: Endpoint;
  /** As the server knows the model. */
  id: string;
  /** As `-m` takes it. */
  name: string;
}

/** Works out where a choice leads. It reads no more than the saved keys, and throws a `UsageError`. */
export function route(choice: ModelChoice, sources: KeySources): Route {
  const { env } = sources;
  const model = choice.model?.trim() || env.ANTHROPIC_MODEL?.trim() || undefined;
  if (choice.baseUrl) {
    const wire =
      choice.api ?? (/^claude-/.test(model ?? '') || /\/anthropic\b/.test(choice.baseUrl) ? 'anthropic' : 'chat');
    const endpoint = endpointAt(choice.baseUrl, wire, keyInEnv([CUSTOM_KEY_VARIABLE], env));
    const id = model ?? (wire === 'anthropic' ? ANTHROPIC.defaultModel : undefined);
    if (!id) throw new UsageError(`Name the model that ${endpoint.label} serves, with -m.`);
    return { endpoint, id, name: id };
  }

  const whole = movedUrl(ANTHROPIC, env) !== undefined;
  const [service, named] = whole ? [ANTHROPIC, model] : split(model, sources);
  const id = named || service.defaultModel;
  if (!id) throw new UsageError(`Name the model that ${service.label} serves: -m ${service.name}/MODEL.`);
  const endpoint = endpointOf(service, sources);
  const bothOpenAi = service.wire === 'responses' && choice.api === 'chat';
  if (choice.api && choice.api !== service.wire && !bothOpenAi) {
    throw new UsageError(
      `${endpoint.label} is not reached with --api ${choice.api}. Add --base-url for a server that is.`,
    );
  }
  // Most servers that stand in for OpenAI, and serve other models, have only the chat wire.
  const standsIn = service.wire === 'responses' && !endpoint.service && !service.models?.test(id);
  const wire = choice.api ?? (standsIn ? 'chat' : service.wire);
  return { endpoint: { ...endpoint, wire }, id, name: whole ? id : nameOf(service, id) };
}

export const nameOf = (service: Service, id: string): string =>
  service.models?.test(id) && !id.includes('/') ? id : `${service.name}/${id}`;

function split(model: string | undefined, sources: KeySources): [Service, string | undefined] {
  const fallback = () => SERVICES.find((service) => !isLocal(service) && keyFor(service, sources)) ?? ANTHROPIC;
  if (!model) return [fallback(), undefined];
  const [prefix = '', ...rest] = model.split('/');
  const named = SERVICES.find(({ name }) => name === prefix.toLowerCase());
  if (named) return [named, rest.join('/')];
  if (!rest.length) return [SERVICES.find(({ models }) => models?.test(model)) ?? fallback(), model];
  const names = SERVICES.map(({ name }) => name).join(', ');
  throw new UsageError(`"${prefix}" is not a known service. Use one of ${names}, or give --base-url.`);
}

/** The address that the environment puts in place of the service's own. */
export function movedUrl({ urlVariable, url }: Service, env: Env): string | undefined {
  const value = urlVariable && env[urlVariable]?.trim().replace(/\/+$/, '');
  return value && value !== url ? value : undefined;
}

export function endpointOf(service: Service, sources: KeySources): Endpoint {
  const { env } = sources;
  const { label, wire, url, keyVariables, headersVariable } = service;
  const moved = movedUrl(service, env);
  // Saved keys stay with their service. With two variables set, the last is the one meant for a gateway.
  const key = moved ? keyInEnv(keyVariables.toReversed(), env) : keyFor(service, sources);
  const endpoint = moved ? endpointAt(moved, wire, key) : { service, label, wire, url, key };
  if (!key && keyVariables[0]) throw new MissingKey(endpoint.label, keyVariables[0], !moved);
  const lines = (headersVariable && env[headersVariable]) || '';
  const headers = [...lines.matchAll(/^\s*([\w-]+)\s*:(.*)/gm)].map(([, name, value]) => [name, value?.trim()]);
  return { ...endpoint, headers: Object.fromEntries(headers) };
}

/** Takes an address as people write it: with or without `/v1`, or with the whole path of a request. */
export function endpointAt(address: string, wire: Wire, key?: Key): Endpoint {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError(`"${address}" is not a server's address. It must start with http:// or https://.`);
  }
  if (url.username || url.password) {
    throw new UsageError(`The address of ${url.host} holds a password. Put the key in ${CUSTOM_KEY_VARIABLE} instead.`);
  }
  const path = url.pathname.replace(/(\/messages|\/chat\/completions|\/responses)?\/*$/, '');
  const base = wire === 'anthropic' ? path.replace(/\/v1$/, '') : path || '/v1';
  return { label: url.host, wire, url: url.origin + base + url.search, key };
}

export const isLoopback = (url: URL): boolean => /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(url.hostname);
