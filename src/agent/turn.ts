import type { Checkpoints } from '../core/checkpoint.ts';
import { entryFor } from '../core/entry.ts';
import { messageOf } from '../core/errors.ts';
import type { Hooks } from '../core/hooks.ts';
import type { UserMessage } from '../core/message.ts';
import type { Audit, Gate } from '../core/permission.ts';
import type { Provider, ToolSpec } from '../core/provider.ts';
import type { Effect, Tool } from '../core/tool.ts';
import type { Store } from '../store/store.ts';
import type { TurnResult } from './handle.ts';
import { type Limits, Stopped } from './limits.ts';

/** What the loop works with. */
export interface Parts {
  store: Store;
  /** Throws while no model can be reached, as before the first login. */
  provider(): Provider;
  /** Asked for once in a conversation. */
  prefix(): Promise<{ system: string; tools: ToolSpec[] }>;
  findTool(name: string): Promise<Tool | undefined>;
  surroundings: Surroundings;
  gate: Gate;
  checkpoints: Checkpoints;
  hooks: Hooks;
  limits: Limits;
  audit: Audit;
  /** Hides the agent's keys. */
  mask(text: string): string;
  /** The most tokens that the context may hold, however large the window. */
  compactAt: number;
}

/** What the model should know of the world around the conversation. */
export interface Surroundings {
  /** How things stand, by topic. The model hears of a topic again only when its text changes. */
  facts(): Record<string, string>;
  /** What has happened since the last call, such as a job ending. */
  news(): string[];
  touch(effects: Effect[]): void;
}

/** What the user has sent, waiting for the next step. */
export interface Inbox {
  /** Adds all of it to the history. */
  deliver(): Promise<void>;
  hasMessage(): boolean;
}

/** All the work from a message to its answer. Each request in it, with the calls of its reply, is a step. */
export interface Turn extends Parts {
  /** Aborts on an interrupt. */
  signal: AbortSignal;
  step: number;
  startedAt: number;
}

export const INTERRUPTED: TurnResult = { status: 'interrupted', text: 'Interrupted.', steps: 0 };

export function startTurn(parts: Parts, signal: AbortSignal): Turn {
  return { ...parts, signal, step: 0, startedAt: Date.now() };
}

/** Waits for a turn's work, and says how it ended. Never rejects. */
export async function resultOf(turn: Turn, work: Promise<string> | Promise<void>): Promise<TurnResult> {
  try {
    const answer = await work;
    turn.signal.throwIfAborted();
    return { status: 'done', text: answer ?? '', steps: turn.step };
  } catch (error) {
    if (turn.signal.aborted) return { ...INTERRUPTED, steps: turn.step };
    return {
      status: error instanceof Stopped ? 'stopped' : 'failed',
      text: turn.mask(messageOf(error)),
      steps: turn.step,
    };
  }
}

export function setActivity(turn: Turn, kind: 'thinking' | 'running' | 'compacting'): void {
  if (turn.signal.aborted) return;
  turn.store.dispatch({ type: 'activity', activity: { kind, step: turn.step, turnStartedAt: turn.startedAt } });
}

/** Says something to the model, on the user's behalf or the agent's. */
export function addMessage(parts: Parts, message: UserMessage): void {
  parts.store.append(entryFor(masked(parts, message)));
}

/** A copy of a value with the agent's keys hidden wherever they stand. */
export function masked<T>(parts: Parts, value: T): T {
  const json = JSON.stringify(value);
  const clean = parts.mask(json);
  return clean === json ? value : JSON.parse(clean);
}
