import type { Checkpoint } from './checkpoint.ts';
import type { Message } from './message.ts';
import type { Mode } from './permission.ts';
import type { ToolSpec, Usage } from './provider.ts';

/** A conversation is an append-only log of these. Saving appends a line, and resuming replays the lines. */
export type Entry =
  /** The request's fixed prefix. It comes before the first message, and is never worked out again. */
  | { type: 'start'; system: string; tools: ToolSpec[] }
  | { type: 'message'; message: Message }
  /** For the user's eyes only. */
  | { type: 'notice'; level: NoticeLevel; text: string }
  | { type: 'settings'; model?: string; mode?: Mode }
  /** What the model has been told about its surroundings, by topic, so that it hears only what changes. */
  | { type: 'told'; topic: string; text: string }
  /** One request's price. `context` is set when the request was this conversation's own step. */
  | { type: 'spend'; usage: Usage; costUsd: number | null; context?: number }
  /** Leaves these out of every earlier message. */
  | { type: 'repair'; drop: 'thinking' | 'images' }
  | Compaction
  | ({ type: 'checkpoint' } & Checkpoint)
  /** The history is again what it was when the log held `to` entries. Undo and redo both append this. */
  | { type: 'rewind'; to: number };

export type NoticeLevel = 'info' | 'warning' | 'error';

/** All but the last `kept` messages are replaced by `summary`; with no summary, they only lose their tool output. */
export interface Compaction {
  type: 'compaction';
  kept: number;
  summary?: string;
}

export const entryFor = (message: Message): Entry => ({ type: 'message', message });

/** The entries that no rewind has taken back. */
export function historyOf(log: readonly Entry[]): Entry[] {
  const history: Entry[] = [];
  for (let index = log.length - 1; index >= 0; index--) {
    const entry = log[index] as Entry;
    if (entry.type === 'rewind') index = Math.min(index, entry.to);
    else history.push(entry);
  }
  return history.reverse();
}
