import type { Outcome, TerminalView } from './view.ts';

/** A command that outlived its call: started in the background, waiting for input, or leaving children behind. */
export interface Job {
  id: number;
  /** The call that started it. */
  callId: string;
  command: string;
  startedAt: number;
  /** These two are absent while it runs. */
  endedAt?: number;
  outcome?: Outcome;
  view: TerminalView;
}

/** The user's side of the live terminals. `id` is `LiveTerminal.id`; one that has ended is ignored. */
export interface Terminals {
  /** Gives the user the keyboard at this size; call it again on a resize. The model and the timeout wait meanwhile. */
  hold(id: number, size: { columns: number; rows: number }): void;
  type(id: number, keys: string): void;
  release(id: number): void;
}
