import { NO_USAGE, promptTokens, type Usage } from '../core/provider.ts';
import type { Price } from './models.ts';

export type Pricing = (usage: Usage) => number | null;

export const FREE: Price = { input: 0, output: 0, cacheRead: 0 };

export function pricingAt({ input, output, cacheRead }: Price): Pricing {
  return (usage) =>
    ((usage.input + 1.25 * usage.cacheWrite) * input + usage.output * output + usage.cacheRead * cacheRead) / 1e6;
}

/** What the bundled price list knows of a model at this address. The list is large, so ask only when needed. */
export async function lookUp(url: string, id: string): Promise<{ pricing: Pricing; window?: number } | undefined> {
  const { calcPrice, findProvider } = await import('@pydantic/genai-prices');
  const provider = findProvider({ providerApiUrl: url });
  const quote = (usage: Usage) => {
    const tokens = {
      input_tokens: promptTokens(usage),
      output_tokens: usage.output,
      cache_read_tokens: usage.cacheRead,
      cache_write_tokens: usage.cacheWrite,
    };
    return provider && calcPrice(tokens, id, { providerId: provider.id });
  };
  const model = quote(NO_USAGE)?.model;
  return model && { pricing: (usage) => quote(usage)?.total_price ?? null, window: model.context_window };
}
