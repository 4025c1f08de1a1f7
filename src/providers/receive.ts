import { type Delta, ProviderError } from '../core/provider.ts';
import { createPace } from './pace.ts';
import { type Protocol, type Received, ServiceError } from './wire.ts';

interface Options {
  label: string;
  signal: AbortSignal;
  idleSeconds: number;
  onDelta(delta: Delta): void;
}

/** How often a silent stream is checked for a reply that is whole, though its server has not hung up. */
const CHECK_MS = 1000;

/** Reads one stream to its end. The SDKs end quietly when one is cut, so only the wire's own last word counts. */
export async function receive<Event>(
  open: (signal: AbortSignal) => AsyncIterable<Event>,
  createReader: Protocol<Event>['reader'],
  { label, signal, idleSeconds, onDelta }: Options,
): Promise<Received> {
  signal.throwIfAborted();
  const pace = createPace(signal);
  const reader = createReader((delta) => {
    pace.note(delta);
    onDelta(delta);
  });
  const request = new AbortController();
  const stop = () => request.abort();
  let events = 0;
  let heardAt = performance.now();
  const watch = setInterval(
    () => {
      const silence = performance.now() - heardAt;
      if (silence >= idleSeconds * 1000 || (silence >= CHECK_MS && reader.result())) stop();
    },
    Math.min(CHECK_MS, idleSeconds * 250),
  );
  signal.addEventListener('abort', stop);

  let failure: unknown;
  try {
    for await (const event of open(request.signal)) {
      if (signal.aborted) break;
      events++;
      heardAt = performance.now();
      reader.read(event);
      await pace.restIfDue();
    }
  } catch (error) {
    failure = error;
  } finally {
    clearInterval(watch);
    signal.removeEventListener('abort', stop);
  }

  signal.throwIfAborted();
  if (failure instanceof ServiceError) throw failure;
  const received = reader.result();
  if (received) return received;
  if (request.signal.aborted) throw new ProviderError(`${label} sent nothing for ${idleSeconds} s.`, 'retry');
  if (failure) throw failure;
  if (events) throw new ProviderError(`${label} stopped before the reply was complete.`, 'retry');
  throw new ProviderError(`${label} answered with no stream of events: if that goes on, check the address.`, 'retry');
}
