import { OpenAI } from 'openai/client';
import { APIError } from 'openai/core/error';
import { _iterSSEMessages as messagesIn } from 'openai/core/streaming';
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

/** The SDK's raw events, since its parsed stream hides the closing `[DONE]`: some servers mark the end no other way. */
export function senderTo<Event>(path: string) {
  return (endpoint: Endpoint, fetch: Fetch): Send<Event | typeof DONE> => {
    const client = new Client({ ...SDK_OPTIONS, baseURL: baseOf(endpoint), fetch });
    return async function* (body, _target, signal) {
      const headers = { 'content-type': 'application/json' };
      try {
        const response = await client.post(path, { body, headers, signal, stream: true }).asResponse();
        for await (const { data } of messagesIn(response, new AbortController())) {
          if (!data) continue;
          const event = data.startsWith(DONE) ? DONE : JSON.parse(data);
          if (event.error || event.type === 'error') throw new ServiceError(event);
          if (event.type !== 'keepalive' && event.type !== 'ping') yield event;
        }
      } catch (error) {
        const reported = error instanceof APIError && error.status;
        throw reported ? new ServiceError(error.error, error.status, error.headers) : error;
      }
    };
  };
}
