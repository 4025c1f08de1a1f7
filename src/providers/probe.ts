import { text } from '../core/message.ts';
import { type Provider, ProviderError } from '../core/provider.ts';

const TIMEOUT_SECONDS = 60;

/** Proves that a model answers, for the price of a few tokens: it hangs up at the first one. */
export async function probe(provider: Provider): Promise<void> {
  const request = new AbortController();
  let answered = false;
  const timer = setTimeout(() => request.abort(), TIMEOUT_SECONDS * 1000);
  const onDelta = () => {
    answered = true;
    request.abort();
  };
  try {
    const messages = [{ role: 'user' as const, content: [text('Say OK.')] }];
    await provider.reply({ system: '', tools: [], messages }, { signal: request.signal, onDelta });
  } catch (error) {
    if (answered) return;
    if (!request.signal.aborted) throw error;
    throw new ProviderError(`${provider.model.name} did not answer in ${TIMEOUT_SECONDS} s.`, 'retry');
  } finally {
    clearTimeout(timer);
  }
}
