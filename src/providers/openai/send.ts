import { createParser } from 'eventsource-parser';
import { OpenAI } from 'openai/client';
import { APIError } from 'openai/core/error';
import type { Endpoint } from '../endpoint.ts';
import { baseOf } from '../endpoint-fetch.ts';
import type { Fetch } from '../http.ts';
import { SDK_OPTIONS, type Send, ServiceError } from '../wire.ts';

export const DONE = '[DONE]';

class Client extends OpenAI {
  /** The SDK keeps only a body's `error` field, which many compatible servers do not have. */
  protected override makeStatusError(status: number, body: object, message: string | undefined, headers: Headers) {
    return new APIError(status, body ?? { message }, message, headers);
  }
}

/** The events include the closing `[DONE]`, which the SDK's own stream hides: some servers mark the end no other way. */
export function senderTo<Event>(path: string) {
  return (endpoint: Endpoint, fetch: Fetch): Send<Event | typeof DONE> => {
    const client = new Client({ ...SDK_OPTIONS, baseURL: baseOf(endpoint), fetch });
    return async function* (body, _target, signal) {
      const response = await client
        .post(path, { body, headers: { 'content-type': 'application/json' }, signal, stream: true })
        .asResponse()
        .catch((error) => {
          throw error instanceof APIError && error.status
            ? new ServiceError(error.error, error.status, error.headers)
            : error;
        });
      const arrived: string[] = [];
      const parser = createParser({ onEvent: ({ data }) => arrived.push(data) });
      const decoder = new TextDecoder();
      for await (const bytes of response.body as unknown as AsyncIterable<Uint8Array>) {
        parser.feed(decoder.decode(bytes, { stream: true }));
        for (const data of arrived.splice(0).filter(Boolean)) {
          const event = data.startsWith(DONE) ? DONE : JSON.parse(data);
          if (event.error || event.type === 'error') throw new ServiceError(event);
          if (event.type !== 'keepalive' && event.type !== 'ping') yield event;
        }
      }
    };
  };
}
