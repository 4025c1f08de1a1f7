import type { Command, Conversation } from '../core/command.ts';
import type { Dispatch } from '../core/event.ts';
import type { Content } from '../core/message.ts';
import type { Mode } from '../core/permission.ts';
import type { Answer } from '../core/question.ts';
import type { Terminals } from '../core/terminal.ts';
import type { Store } from '../store/store.ts';

export interface TurnResult {
  /** `stopped` is by a limit or the loop guard. */
  status: 'done' | 'failed' | 'stopped' | 'interrupted';
  /** The final answer, or why there is none. */
  text: string;
  steps: number;
}

export interface SendOptions {
  /** Sent after the text, such as images or piped input. */
  attached?: Content[];
  /** What the user typed, where the text was made from it, as by a slash command. */
  shown?: string;
}

/** What every front end drives. */
export interface Agent {
  store: Store;
  terminals: Terminals;
  /** Starts a turn, or joins the running one at its next step. Resolves when that turn ends, and never rejects. */
  send(text: string, options?: SendOptions): Promise<TurnResult>;
  /** Runs the user's own command, whose result the model sees. During a turn, it runs before the next step. */
  runCommand(command: string): Promise<void>;
  /** Stops the turn and every process that it started. Returns the queued messages, which were never sent. */
  interrupt(): string[];
  answer(id: number, answer: Answer): void;
  setMode(mode: Mode): void;
  /** The list can grow, as when an MCP server connects. A command that stands for a prompt gives it to `send`. */
  commands(send?: (text: string, options: SendOptions) => void): Command[];
  /** Ends every job and server. */
  close(): Promise<void>;
}

export interface AgentOptions {
  /** Someone sees the terminals and can type into them. */
  watched: boolean;
  /** Running commands are shown, though perhaps nobody can type. Defaults to `watched`. */
  drawn?: boolean;
  /** Throw if there is no key, where nobody could log in. */
  needsModel?: boolean;
  /** Hears every event, those of the start too. */
  listener?: Dispatch;
  /** The launch folder, where it is not the program's. */
  cwd?: string;
  /** An editor's MCP servers, in the shape of the `mcpServers` setting. */
  mcpServers?: Record<string, unknown>;
}

export type OpenAgent = (conversation: Conversation, options: AgentOptions) => Promise<Agent>;
