import type { Env } from '../config/paths.ts';
import { UsageError } from '../core/errors.ts';
import type { ModelChoice, Wire } from '../core/provider.ts';
import { findKey, type Key, type KeySources, MissingKey } from './keys.ts';
import { ANTHROPIC, CUSTOM_KEY_VARIABLE, SERVICES, type Service } from './services.ts';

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
  const model = choice.model?.trim() || undefined;
  if (choice.baseUrl) {
    const endpoint = customEndpoint(choice.baseUrl, choice.api ?? likelyWire(choice.baseUrl, model), sources);
    const id = model ?? (endpoint.wire === 'anthropic' ? ANTHROPIC.defaultModel : undefined);
    if (!id) throw new UsageError(`Name the model that ${endpoint.label} serves, with -m.`);
    return { endpoint, id, name: id };
  }

  const whole = movedUrl(ANTHROPIC, env) !== undefined;
  const [service, named] = whole ? [ANTHROPIC, model] : split(model, sources);
  const id = named || service.defaultModel;
  if (!id) throw new UsageError(`Name the model that ${service.label} serves: -m ${service.name}/MODEL.`);
  const endpoint = serviceEndpoint(service, sources);
  const [variable] = service.keyVariables;
  if (variable && !endpoint.key) throw new MissingKey(endpoint.label, variable);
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
  service.models?.test(id) && serviceIn(id) === service ? id : `${service.name}/${id}`;

/** Those with a key in the environment come first. */
export function servicesWithKeys(sources: KeySources): Service[] {
  const keyOf = (service: Service) => serviceEndpoint(service, sources).key;
  const isSaved = (service: Service) => Number(keyOf(service)?.source === sources.credentials.file);
  return SERVICES.filter(keyOf).sort((a, b) => isSaved(a) - isSaved(b));
}

/** The service that a name points to, by its prefix or by the model's family. `name:tag` is a local server's form. */
export function serviceIn(model: string): Service | undefined {
  const prefix = model.split('/')[0]?.toLowerCase();
  return SERVICES.find(({ name, models }) => name === prefix || (!/[/:]/.test(model) && models?.test(model)));
}

function split(model: string | undefined, sources: KeySources): [Service, string | undefined] {
  const [prefix = '', ...rest] = model?.split('/') ?? [];
  const service = model ? serviceIn(model) : undefined;
  if (service) return [service, service.name === prefix.toLowerCase() ? rest.join('/') : model];
  if (!rest.length) return [servicesWithKeys(sources)[0] ?? ANTHROPIC, model];
  const names = SERVICES.map(({ name }) => name).join(', ');
  throw new UsageError(`"${prefix}" is not a known service. Use one of ${names}, or give --base-url.`);
}

/** The address that the environment puts in place of the service's own. */
export function movedUrl({ urlVariable, url }: Service, env: Env): string | undefined {
  const value = urlVariable && env[urlVariable]?.trim().replace(/\/+$/, '');
  return value && value !== url ? value : undefined;
}

export const likelyWire = (address: string, model = ''): Wire =>
  model.startsWith('claude-') || /\/anthropic\b/.test(address) ? 'anthropic' : 'chat';

export function customEndpoint(address: string, wire: Wire, sources: KeySources): Endpoint {
  const url = tidyUrl(address, wire);
  return { label: new URL(url).host, wire, url, key: findKey([CUSTOM_KEY_VARIABLE], url, sources) };
}

export function serviceEndpoint(service: Service, sources: KeySources): Endpoint {
  const { name, label, wire, keyVariables, headersVariable } = service;
  const lines = (headersVariable && sources.env[headersVariable]) || '';
  const pairs = [...lines.matchAll(/^\s*([\w-]+)\s*:(.*)/gm)].map(([, header, value]) => [header, value?.trim()]);
  const headers = Object.fromEntries(pairs);
  const moved = movedUrl(service, sources.env);
  if (!moved) return { service, label, wire, url: service.url, headers, key: findKey(keyVariables, name, sources) };
  const url = tidyUrl(moved, wire);
  // With two variables set, the last is the one meant for a gateway.
  return { label: new URL(url).host, wire, url, headers, key: findKey(keyVariables.toReversed(), url, sources) };
}

/** The name that an endpoint's key is saved under. A service's own key thus never follows a base URL. */
export const keyNameOf = ({ service, url }: Endpoint): string => service?.name ?? url;

/** Takes an address as people write it: with or without `/v1`, or with the whole path of a request. */
function tidyUrl(address: string, wire: Wire): string {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageError(`"${address}" is not a server's address. It must start with http:// or https://.`);
  }
  if (url.username || url.password) {
    throw new UsageError(`The address of ${url.host} holds a password. Put the key in ${CUSTOM_KEY_VARIABLE} instead.`);
  }
  const path = url.pathname.replace(/(\/messages|\/chat\/completions|\/responses)?\/*$/, '');
  const base = wire === 'anthropic' ? path.replace(/\/v1$/, '') : path || '/v1';
  return url.origin + base + url.search;
}
