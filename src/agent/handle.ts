import type { Command } from '../core/command.ts';
import type { Image } from '../core/message.ts';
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

/** What every front end drives. */
export interface Agent {
  store: Store;
  terminals: Terminals;
  /** Starts a turn, or joins the running one at its next step. Resolves when that turn ends, and never rejects. */
  send(text: string, images?: Image[]): Promise<TurnResult>;
  /** Runs the user's own command, whose result the model sees. */
  runCommand(command: string): Promise<void>;
  /** Stops the turn and every process that it started. Returns the queued messages, which were never sent. */
  interrupt(): string[];
  answer(id: number, answer: Answer): void;
  setMode(mode: Mode): void;
  /** The list can grow, as when an MCP server connects. */
  commands(): Command[];
  /** Ends every job and server. */
  close(): Promise<void>;
}
