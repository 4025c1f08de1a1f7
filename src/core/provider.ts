import type { Message, Origin, Part } from './message.ts';

export type Wire = 'anthropic' | 'chat' | 'responses';

/** What the user asked for; `providers/` resolves the rest from the environment and the saved keys. */
export interface ModelChoice {
  model?: string;
  api?: Wire;
  baseUrl?: string;
  effort?: string;
  contextWindow?: number;
}

export interface ModelInfo {
  /** As `-m` takes it. */
  name: string;
  id: string;
  contextWindow: number;
  priced: boolean;
}

export interface ToolSpec {
  name: string;
  description: string;
  /** A JSON Schema whose root is an object. */
  parameters: Record<string, unknown>;
}

export interface Request {
  system: string;
  tools: readonly ToolSpec[];
  /** Every call is followed by its result. Neighbours may share a role, and text may be blank. */
  messages: readonly Message[];
}

/** `input` counts only the tokens that were neither read from the cache nor written to it. */
export interface Usage {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** Consecutive text or thinking extends the last part of its type; `arguments` extends the last call. */
export type Delta = { type: 'text' | 'thinking' | 'arguments'; text: string } | { type: 'call'; name: string };

export type StopReason = 'end' | 'calls' | 'length' | 'pause' | 'refusal' | 'window' | 'invalid';

export interface Reply {
  /** Never holds a call that was only half received. */
  parts: Part[];
  origin: Origin;
  stop: StopReason;
  usage: Usage;
  /** Null when the price is unknown. */
  costUsd: number | null;
  /** Something to tell the user: why the model refused, or that the server cut the prompt. */
  note?: string;
}

export interface Provider {
  model: ModelInfo;
  /** One attempt, with no retry. Rejects with a `ProviderError`, or with anything at all once `signal` has aborted. */
  reply(request: Request, options: { signal: AbortSignal; onDelta(delta: Delta): void }): Promise<Reply>;
}

/** What would cure the failure: trying again, compacting, dropping old thinking or images, or only the user. */
export type Remedy = 'retry' | 'compact' | 'drop-thinking' | 'drop-images' | 'none';

/** The message is one plain sentence for the user, which says what to do. */
export class ProviderError extends Error {
  readonly remedy: Remedy;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, remedy: Remedy, retryAfterMs?: number) {
    super(message);
    this.remedy = remedy;
    this.retryAfterMs = retryAfterMs;
  }
}

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const promptTokens = (usage: Usage): number => usage.input + usage.cacheRead + usage.cacheWrite;
