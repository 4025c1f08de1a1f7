import { randomUUID } from 'node:crypto';
import { entryFor } from '../core/entry.ts';
import { type AssistantMessage, type Part, text } from '../core/message.ts';
import { tallying } from '../core/once.ts';
import { ProviderError, promptTokens, type Remedy, type Reply, type StopReason } from '../core/provider.ts';
import { tellChanges } from './briefing.ts';
import { compact } from './compaction.ts';
import { withRetries } from './retry.ts';
import { isFull } from './room.ts';
import { requestFrom } from './transcript.ts';
import type { Turn } from './turn.ts';

/** How often one request may have its history compacted or repaired. */
const MOST_TRIES: Record<Remedy, number> = { compact: 3, 'drop-thinking': 1, 'drop-images': 1, retry: 0, none: 0 };

/** Gets the model's next message and appends it, first making the history one that the service accepts. */
export async function requestReply(turn: Turn): Promise<{ message: AssistantMessage; stop: StopReason }> {
  const reply = await replyWithRepairs(turn);
  const { store } = turn;
  if (reply.stop === 'refusal') {
    store.dispatch({ type: 'reply-dropped' });
    throw new Error(reply.note ?? 'The model refused to answer. Reword the request, or try another model.');
  }
  const message: AssistantMessage = {
    role: 'assistant',
    parts: withUniqueIds(turn, reply.parts),
    origin: reply.origin,
  };
  store.append(entryFor(message));
  if (reply.note) store.notify('warning', reply.note);
  return { message, stop: reply.stop };
}

async function replyWithRepairs(turn: Turn): Promise<Reply> {
  if (isFull(turn)) await makeRoom(turn, { overflowed: false });
  const triesLeft = { ...MOST_TRIES };
  while (true) {
    try {
      return await withRetries(turn, () => attempt(turn));
    } catch (error) {
      if (!(error instanceof ProviderError) || turn.signal.aborted || triesLeft[error.remedy] === 0) throw error;
      triesLeft[error.remedy]--;
      if (error.remedy === 'compact') await makeRoom(turn, { overflowed: true });
      else repair(turn, error.remedy === 'drop-images' ? 'images' : 'thinking');
    }
  }
}

async function makeRoom(turn: Turn, options: { overflowed: boolean }): Promise<void> {
  await compact(turn, options);
  tellChanges(turn);
}

function repair({ store }: Turn, drop: 'images' | 'thinking'): void {
  store.append({ type: 'repair', drop });
  store.notify('warning', `The service rejected earlier ${drop}, so the conversation goes on without.`);
}

async function attempt(turn: Turn): Promise<Reply> {
  const { store, signal } = turn;
  try {
    const pending = turn.provider().reply(requestFrom(store.getState().history), {
      signal,
      onDelta: (delta) => store.dispatch({ type: 'delta', delta }),
    });
    turn.checkpoints.prepare();
    const reply = await pending;
    const { usage, costUsd } = reply;
    store.append({ type: 'spend', usage, costUsd, context: promptTokens(usage) + usage.output });
    if (reply.stop === 'invalid') throw new ProviderError('The model sent a reply that was not valid.', 'retry');
    return reply;
  } catch (error) {
    if (signal.aborted) keepWhatWasSaid(turn);
    store.dispatch({ type: 'reply-dropped' });
    throw error;
  }
}

/** The user has read these words, so the model should know that it said them. */
function keepWhatWasSaid(turn: Turn): void {
  const parts = turn.store.getState().reply.flatMap((part) => (part.type === 'text' ? [text(part.text)] : []));
  const origin = { service: '', model: '' };
  if (parts.length > 0) turn.store.append(entryFor({ role: 'assistant', parts, origin }));
}

const answeredIn = tallying(
  () => new Set<string>(),
  (ids, entry) => {
    if (entry.type === 'message' && entry.message.role === 'result') ids.add(entry.message.callId);
  },
);

/** Some services leave ids out, or use the same ones in every reply. */
function withUniqueIds(turn: Turn, parts: Part[]): Part[] {
  const answered = answeredIn(turn.store.getState().history);
  const inReply = new Set<string>();
  const isTaken = (id: string) => inReply.has(id) || answered.has(id);
  return parts.map((part) => {
    if (part.type !== 'call') return part;
    const id = part.id && !isTaken(part.id) ? part.id : `call_${randomUUID().replaceAll('-', '')}`;
    inReply.add(id);
    return { ...part, id };
  });
}
