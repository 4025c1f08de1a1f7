import type { ZodType } from 'zod';
import type { Content } from './message.ts';
import type { Outcome, View } from './view.ts';

/** The most text that one result gives the model. */
export const RESULT_LIMIT = 50_000;

/** What a call would do. Effects decide permission, checkpoints and what may run side by side. Paths are absolute. */
export type Effect =
  | { kind: 'read'; path: string }
  | { kind: 'write'; path: string }
  | CommandEffect
  /** Typing into a job, which can then do whatever its command can. With no text, waiting while it does. */
  | { kind: 'input'; text: string; command: string; sandboxed: boolean }
  | { kind: 'server'; tool: string; readOnly: boolean };

export interface CommandEffect {
  kind: 'command';
  command: string;
  cwd: string;
  /** The model asks to leave the sandbox. */
  unsandboxed: boolean;
  /** What earlier commands left in the shell: the names of functions, and of variables that they set or changed. */
  carried: { functions: string[]; variables: string[] };
}

export interface ToolContext {
  callId: string;
  /** The turn's signal, shared by all of its calls. It aborts only on an interrupt, which may come after the call ends. */
  signal: AbortSignal;
  /** Whether a command is to run inside the sandbox. */
  sandboxed: boolean;
  /** Replaces what the user sees of the running call. */
  show(view: View): void;
}

export interface ToolResult {
  content: string | Content[];
  /** Defaults to the content's text. */
  view?: View;
  /** Defaults to `ok`. */
  outcome?: Outcome;
  /** See `ResultMessage.keep`. */
  keep?: boolean;
}

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  schema: ZodType<Input>;
  /** The JSON Schema that the model sees, where it does not come from `schema`. */
  parameters?: Record<string, unknown>;
  effects(input: Input): Effect[];
  /** What a question shows, such as the diff. Throws if the call is bound to fail. */
  preview?(input: Input): Promise<View>;
  /** The message of anything thrown goes to the model as an error. Settles promptly once the signal aborts. */
  run(input: Input, context: ToolContext): Promise<ToolResult>;
}

/** Infers a tool's input from its schema. */
export const defineTool = <Input>(tool: Tool<Input>): Tool<Input> => tool;
