import type { Call } from './message.ts';
import type { Effect } from './tool.ts';
import type { Outcome, View } from './view.ts';

export const MODES = ['plan', 'ask', 'auto', 'yolo'] as const;
export type Mode = (typeof MODES)[number];

/** `by` names who or what decided, for the audit log: "user", "mode auto", "rule bash(npm test *)". */
export type Decision =
  | { allowed: true; by: string; sandboxed: boolean }
  /** `reason` is written for the model. */
  | { allowed: false; by: string; reason: string };

export interface Gate {
  /** Asks the user where the mode and the rules call for it. */
  authorise(
    call: Call,
    effects: Effect[],
    preview: () => Promise<View | undefined>,
    signal: AbortSignal,
  ): Promise<Decision>;
  /** Whether the effects provably change nothing, the shell's state included. Such calls run side by side. */
  isPure(effects: Effect[]): Promise<boolean>;
}

/** Where the agent may go, as real absolute paths. The sandbox and the file tools both obey it. */
export interface PathPolicy {
  writable: string[];
  /** Inside `writable`, and still read-only. */
  readOnly: string[];
  /** Not even readable. */
  hidden: string[];
  /** Inside `hidden`, and still readable. */
  visible: string[];
}

/** Hears of every call. `decision` is absent when the call failed before anyone had to decide. */
export type Audit = (call: Call, decision: Decision | undefined, outcome: Outcome) => void;
