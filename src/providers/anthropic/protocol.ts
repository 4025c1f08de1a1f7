import type Anthropic from '@anthropic-ai/sdk';
import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { APIError } from '@anthropic-ai/sdk/core/error';
import { baseOf } from '../endpoint-fetch.ts';
import { type Protocol, SDK_OPTIONS, ServiceError } from '../wire.ts';
import { reader } from './read.ts';
import { writer } from './write.ts';

type Event = Anthropic.RawMessageStreamEvent;

/** The one version that every compatible server knows. */
const PLAIN_VERSION = { 'anthropic-version': '2023-06-01' };

export const protocol: Protocol<Event> = {
  writer,
  reader,
  sender(endpoint, fetch) {
    const baseURL = baseOf(endpoint);
    const client = new BaseAnthropic({ ...SDK_OPTIONS, baseURL, fetch, streamIdleTimeout: null, openTelemetry: false });
    return async function* (body, { claude, plain }, signal) {
      const headers = { 'content-type': 'application/json', ...((plain || !claude) && PLAIN_VERSION) };
      try {
        // `messages.create` would encode the whole body again, and print its warnings over the screen.
        yield* await client.post<AsyncIterable<Event>>('/v1/messages', { body, headers, signal, stream: true });
      } catch (error) {
        const reported = error instanceof APIError && (error.status || error.error);
        throw reported ? new ServiceError(error.error ?? error.message, error.status, error.headers) : error;
      }
    };
  },
};
