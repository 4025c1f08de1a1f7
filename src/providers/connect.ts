import type { ModelChoice, ModelInfo, Provider, Request } from '../core/provider.ts';
import { type Lesson, lessonFrom } from './adapt.ts';
import { encodeBody } from './body.ts';
import { cutPromptNote } from './cut-prompt.ts';
import { type Endpoint, isLoopback, keyNameOf, route } from './endpoint.ts';
import { explain, reportOf, windowIn } from './failure.ts';
import { fetchFor } from './http.ts';
import type { KeySources } from './keys.ts';
import { checkEffort, traitsOf } from './models.ts';
import { FREE, lookUp, pricingAt } from './prices.ts';
import { receive } from './receive.ts';
import { isLocal } from './services.ts';
import { type Protocol, ServiceError, type Target } from './wire.ts';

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
  const { service, label, wire, url } = endpoint;
  const origin = { service: `${keyNameOf(endpoint)} ${wire}`, model: id };
  let target: Target = { ...traitsOf(id), origin, effort: choice.effort };
  const price = service && isLocal(service) ? FREE : target.price;
  let pricing = price && pricingAt(price);
  // Claude streams its thinking. Others can think, or load their weights, in silence.
  const idleSeconds = options.idleTimeoutSeconds ?? (target.claude ? 120 : 300);
  const fetch = fetchFor(endpoint, options.env);
  const learnt = new Set<Lesson>();
  let reached = false;
  let warnedOfCut = false;
  let loading: ReturnType<typeof load> | undefined;
  const loaded = () => (loading ??= load());

  function update(change: Partial<ModelInfo>) {
    connection.model = { ...connection.model, ...change };
    options.onModel?.(connection.model);
  }

  async function load() {
    const { protocol } = (await PROTOCOLS[wire]()) as { protocol: Protocol };
    const listed = pricing || isLoopback(new URL(url)) ? undefined : await lookUp(url, id);
    if (listed) {
      pricing = listed.pricing;
      update({
        priced: true,
        contextWindow: choice.contextWindow ?? target.contextWindow ?? listed.window ?? ASSUMED_WINDOW,
      });
    }
    const send = protocol.sender(endpoint, fetch);
    return { protocol, send, write: protocol.writer(target) };
  }

  const reply: Provider['reply'] = async (request, { signal, onDelta }) => {
    const line = await loaded();
    const notes: (string | undefined)[] = [];
    // It goes round again only when the server refused the request's form, and each lesson is learnt once.
    for (;;) {
      const sentFor = target;
      try {
        const body = encodeBody(line.write(request));
        const open = (abort: AbortSignal) => line.send(body, sentFor, abort);
        const { costUsd, note, ...received } = await receive(open, line.protocol.reader(onDelta), {
          label,
          signal,
          idleSeconds,
        });
        reached = true;
        const cut = target.claude || warnedOfCut ? undefined : cutPromptNote(request, received.usage);
        warnedOfCut ||= Boolean(cut);
        if (costUsd !== undefined && !connection.model.priced) update({ priced: true });
        return {
          ...received,
          origin,
          costUsd: costUsd ?? pricing?.(received.usage) ?? null,
          note: [note, cut, ...notes].filter(Boolean).join(' ') || undefined,
        };
      } catch (error) {
        signal.throwIfAborted();
        const failure = explain(error, { endpoint, model: id, reached, hasImages: hasImages(request) });
        reached ||= failure.remedy !== 'none';
        if (!(error instanceof ServiceError)) throw failure;
        const report = reportOf(error);
        const contextWindow = windowIn(report);
        if (contextWindow && contextWindow < connection.model.contextWindow) update({ contextWindow });
        const lesson = error.status ? lessonFrom(report, learnt) : undefined;
        if (!lesson) throw failure;
        learnt.add(lesson);
        notes.push(lesson.note);
        target = { ...target, ...lesson.traits };
        line.write = line.protocol.writer(target);
      }
    }
  };

  const contextWindow = choice.contextWindow ?? target.contextWindow ?? ASSUMED_WINDOW;
  const connection: Connection = {
    model: { name, id, contextWindow, priced: Boolean(pricing) },
    endpoint,
    reply,
    warm: async () => void (await loaded().catch(() => {})),
  };
  return connection;
}

const hasImages = ({ messages }: Request): boolean =>
  messages.some((message) => message.role !== 'assistant' && message.content.some(({ type }) => type === 'image'));
