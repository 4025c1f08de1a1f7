import type { ModelChoice, ModelInfo, Provider } from '../core/provider.ts';
import { cutPromptNote } from './cut-prompt.ts';
import { type Endpoint, keyNameOf, route } from './endpoint.ts';
import { fetchFor } from './endpoint-fetch.ts';
import { type Exchange, openExchange } from './exchange.ts';
import { isLoopback } from './http.ts';
import type { KeySources } from './keys.ts';
import { checkEffort, traitsOf } from './models.ts';
import { FREE, lookUp, pricingAt } from './prices.ts';
import { isLocal } from './services.ts';
import type { Protocol } from './wire.ts';

export interface ConnectOptions extends KeySources {
  /** How long a reply may go without a real event. */
  idleTimeoutSeconds?: number;
  /** Hears of a window or a price that was not known at first. `model` on the connection is always current. */
  onModel?(model: ModelInfo): void;
}

export interface Connection extends Provider {
  /** Where requests go, and where the key came from. It holds the key, so never log it whole. */
  endpoint: Endpoint;
  /** Loads what the first request needs. It sends nothing, and leaves any failure for `reply` to report. */
  warm(): Promise<void>;
}

const PROTOCOLS = {
  anthropic: () => import('./anthropic/protocol.ts'),
  chat: () => import('./openai/chat.ts'),
  responses: () => import('./openai/responses.ts'),
};
const ASSUMED_WINDOW = 128_000;

/** Loads no SDK and opens no socket. Throws a `UsageError`, which is a `MissingKey` if only the key is lacking. */
export function connect(choice: ModelChoice, options: ConnectOptions): Connection {
  checkEffort(choice.effort);
  const { endpoint, id, name } = route(choice, options);
  const { service, wire, url } = endpoint;
  const fetch = fetchFor(endpoint, options.env);
  const origin = { service: `${keyNameOf(endpoint)} ${wire}`, model: id };
  const target = { ...traitsOf(id), origin, effort: choice.effort };
  const knownWindow = choice.contextWindow ?? target.contextWindow;
  const price = service && isLocal(service) ? FREE : target.price;
  let pricing = price && pricingAt(price);
  let exchange: Promise<Exchange> | undefined;
  let warnedOfCut = false;

  function update(change: Partial<ModelInfo>) {
    connection.model = { ...connection.model, ...change };
    options.onModel?.(connection.model);
  }

  function onWindow(contextWindow: number) {
    if (contextWindow < connection.model.contextWindow) update({ contextWindow });
  }

  async function load(): Promise<Exchange> {
    const { protocol } = await PROTOCOLS[wire]();
    const listed = pricing || isLoopback(new URL(url)) ? undefined : await lookUp(url, target.pricedAs ?? id);
    if (listed) {
      pricing = listed.pricing;
      update({ priced: true, contextWindow: knownWindow ?? listed.window ?? ASSUMED_WINDOW });
    }
    // Claude streams its thinking. Others can think, or load their weights, in silence.
    const idleSeconds = options.idleTimeoutSeconds ?? (target.claude ? 120 : 300);
    return openExchange(protocol as Protocol, { endpoint, target, fetch, idleSeconds, onWindow });
  }

  const loaded = () => (exchange ??= load());

  const connection: Connection = {
    model: { name, id, contextWindow: knownWindow ?? ASSUMED_WINDOW, priced: Boolean(pricing) },
    endpoint,
    async warm() {
      await loaded().catch(() => {});
    },
    async reply(request, stream) {
      const { costUsd, note, ...received } = await (await loaded())(request, stream);
      const cut = target.claude || warnedOfCut ? undefined : cutPromptNote(request, received.usage);
      warnedOfCut ||= Boolean(cut);
      if (costUsd !== undefined && !connection.model.priced) update({ priced: true });
      return {
        ...received,
        origin,
        costUsd: costUsd ?? pricing?.(received.usage) ?? null,
        note: [note, cut].filter(Boolean).join(' ') || undefined,
      };
    },
  };
  return connection;
}
