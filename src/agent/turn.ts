import type { Checkpoints } from '../core/checkpoint.ts';
import type { Hooks } from '../core/hooks.ts';
import type { UserMessage } from '../core/message.ts';
import type { Audit, Gate } from '../core/permission.ts';
import type { Provider, ToolSpec } from '../core/provider.ts';
import type { Effect, Tool } from '../core/tool.ts';
import type { Store } from '../store/store.ts';
import type { Limits } from './limits.ts';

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

/** The user's messages that wait for the next step. */
export interface Inbox {
  take(): Promise<UserMessage[]>;
  isEmpty(): boolean;
}

export interface Turn extends Parts {
  signal: AbortSignal;
  step: number;
  startedAt: number;
}

export function setActivity(turn: Turn, kind: 'thinking' | 'running' | 'compacting'): void {
  if (turn.signal.aborted) return;
  turn.store.dispatch({ type: 'activity', activity: { kind, step: turn.step, turnStartedAt: turn.startedAt } });
}

export const startTurn = (parts: Parts, signal: AbortSignal): Turn => ({
  ...parts,
  signal,
  step: 0,
  startedAt: Date.now(),
});

/** A copy of a message with the agent's keys hidden wherever they stand. */
export function masked<T>(parts: Parts, message: T): T {
  const json = JSON.stringify(message);
  const clean = parts.mask(json);
  return clean === json ? message : JSON.parse(clean);
}
