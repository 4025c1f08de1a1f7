import type { Usage } from '../../core/provider.ts';

export interface CacheCounts {
  cached_tokens?: number;
  cache_write_tokens?: number;
}

/** On these wires the prompt's count includes the tokens that were read from the cache or written to it. */
export function usageOf(prompt: number, output: number, cache: CacheCounts | null | undefined): Usage {
  const cacheRead = cache?.cached_tokens ?? 0;
  const cacheWrite = cache?.cache_write_tokens ?? 0;
  return { input: Math.max(0, prompt - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
}
