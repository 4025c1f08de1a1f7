import type { Call, ResultMessage } from './message.ts';

/** The user's own commands, run at three points of a turn. None of these rejects. */
export interface Hooks {
  /** `refusal` tells the model why the call may not run; `input` replaces its arguments. */
  beforeCall(call: Call, signal: AbortSignal): Promise<{ refusal?: string; input?: Record<string, unknown> }>;
  /** Resolves to text to add to the result. */
  afterCall(call: Call, result: ResultMessage, signal: AbortSignal): Promise<string | undefined>;
  /** Resolves to a reason to go back to work. `again` says that a hook has already done so in this turn. */
  beforeStop(again: boolean, signal: AbortSignal): Promise<string | undefined>;
}
