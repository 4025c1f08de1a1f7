import * as z from 'zod';
import type { Env } from '../config/paths.ts';
import { ProviderError } from '../core/provider.ts';
import { printable } from '../core/text.ts';
import type { Endpoint } from './endpoint.ts';
import { baseOf, fetchFor } from './endpoint-fetch.ts';
import { explain, isBadKey, reportOf } from './failure.ts';
import { ServiceError } from './wire.ts';

export class KeyRefused extends Error {}

const TIMEOUT_SECONDS = 10;
const NOT_FOR_CHAT = /embed|tts|whisper|transcribe|moderation|dall-e|-image|imagen|realtime|audio|rerank|ocr/i;

/**
 * The models that a server offers, which also checks the key. Undefined if it keeps no list. Rejects with
 * `KeyRefused`, or else with a `ProviderError`.
 */
export async function listModels(endpoint: Endpoint, env: Env): Promise<string[] | undefined> {
  const fetch = fetchFor(endpoint, env);
  const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const anthropic = endpoint.wire === 'anthropic';
  async function get(path: string): Promise<unknown> {
    const headers: Record<string, string> = anthropic ? { 'anthropic-version': '2023-06-01' } : {};
    const response = await fetch(baseOf(endpoint) + path, { headers, signal });
    const body = await response.json().catch(() => '');
    if (!response.ok) throw new ServiceError(body, response.status);
    return body;
  }

  try {
    if (endpoint.service?.keyCheck) await get(endpoint.service.keyCheck);
    const body = await get(anthropic ? '/v1/models?limit=1000' : '/models');
    const list = z.object({ data: z.array(z.object({ id: z.string() })) }).safeParse(body).data;
    const ids = list?.data.map(({ id }) => printable(id).replace(/^models\/(?=gem)/, ''));
    return ids?.filter((id) => !NOT_FOR_CHAT.test(id));
  } catch (error) {
    if (signal.aborted) throw new ProviderError(`${endpoint.label} did not answer in ${TIMEOUT_SECONDS} s.`, 'retry');
    if (error instanceof ServiceError && isBadKey(reportOf(error))) {
      throw new KeyRefused(explain(error, { endpoint }).message);
    }
    // A key may be allowed to use models but not to list them.
    if (error instanceof ServiceError && [403, 404, 405].includes(error.status ?? 0)) return undefined;
    throw explain(error, { endpoint });
  }
}
