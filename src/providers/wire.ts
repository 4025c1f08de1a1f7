import type { Call, Origin, Part } from '../core/message.ts';
import type { Delta, Request, StopReason, Usage } from '../core/provider.ts';
import type { Endpoint } from './endpoint.ts';
import type { Fetch } from './http.ts';
import type { Traits } from './models.ts';

/** The model that a request is written for. */
export interface Target extends Traits {
  origin: Origin;
  /** As the user asked for it. */
  effort?: string;
}

export interface Received {
  parts: Part[];
  stop: StopReason;
  usage: Usage;
  /** What the service says it charged. */
  costUsd?: number;
  note?: string;
}

/** Gathers one reply from a wire's events. */
export interface Reader<Event> {
  /** Throws a `ServiceError` for an event that reports one. */
  read(event: Event): void;
  /** Undefined until the service has said that the reply is over. */
  result(): Received | undefined;
}

/** All that differs between the three wires. */
export interface Protocol<Event = unknown> {
  /** Returns the way to write each request's body. What it has written of a message never changes. */
  writer(target: Target): (request: Request) => object;
  /** Returns the way to send a body through the vendor's SDK. Keep-alive events are left out. */
  sender(endpoint: Endpoint, fetch: Fetch): Send<Event>;
  reader(onDelta: (delta: Delta) => void): Reader<Event>;
}

export type Send<Event> = (body: Buffer, target: Target, signal: AbortSignal) => AsyncIterable<Event>;

/** The service's own report of a failure: a response that is not a success, or an error inside a stream. */
export class ServiceError extends Error {
  readonly body: unknown;
  readonly status: number | undefined;
  readonly headers: Headers | undefined;

  constructor(body: unknown, status?: number, headers?: Headers) {
    super('The service reported an error');
    this.body = body;
    this.status = status;
    this.headers = headers;
  }
}

/** Retries and timeouts are ours, a log would land on the screen, and `fetchFor` adds the real key. */
export const SDK_OPTIONS = { apiKey: 'unused', maxRetries: 0, timeout: 2 ** 31 - 1, logLevel: 'off' } as const;

/** A call whose arguments are still JSON text. */
export interface RawCall {
  type: 'raw-call';
  id: string;
  name: string;
  json: string;
  native?: unknown;
}

/** Parses each call, strictly. If the reply was cut short, a last call that is not whole is left out. */
export function finishParts(parts: (Part | RawCall)[], stop: StopReason): Pick<Received, 'parts' | 'stop'> {
  const natural = stop === 'end' || stop === 'calls';
  const last = parts.findLast((part) => part.type === 'raw-call');
  const finished = parts.flatMap((part): Part[] => {
    if (part.type !== 'raw-call') return [part];
    const { json, ...call } = part;
    const parsed = parseArguments(json);
    const cut = !natural && part === last && (parsed.malformed || !json.trim());
    return cut ? [] : [{ ...call, type: 'call', ...parsed }];
  });
  // Some servers say "stop" after a call, or the reverse, so the content decides.
  return { parts: finished, stop: natural ? (last ? 'calls' : 'end') : stop };
}

export function parseArguments(json: string): Pick<Call, 'input' | 'malformed'> {
  try {
    const input = JSON.parse(json.trim() || '{}') ?? {};
    if (typeof input === 'object' && !Array.isArray(input)) return { input };
    return { input: {}, malformed: 'The arguments must be a JSON object.' };
  } catch (error) {
    return { input: {}, malformed: `The arguments are not valid JSON: ${(error as Error).message}` };
  }
}
