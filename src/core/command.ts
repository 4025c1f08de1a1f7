import type { Mode } from './permission.ts';
import type { Answer, Question } from './question.ts';
import type { View } from './view.ts';

/** A slash command. The message of anything that it throws is shown as an error. */
export interface Command {
  /** Without the slash. */
  name: string;
  description: string;
  /** What may follow the name, such as "[focus]". */
  argumentHint?: string;
  /** Whether it may run during a turn. */
  whileWorking?: boolean;
  run(argument: string, ui: Ui): Promise<void>;
}

export interface Item<T> {
  label: string;
  detail?: string;
  value: T;
}

/** A new one gets an id of its own unless it is given one. `mode` carries over the mode that the user is in. */
export type Conversation = { mode?: Mode } & (
  | { kind: 'new'; id?: string }
  | { kind: 'demo' }
  | { kind: 'fork' | 'resume'; id: string }
);

/** What a front end lends to a command. Whatever the user can dismiss then resolves to undefined. */
export interface Ui {
  show(title: string, view: View): Promise<void>;
  ask(question: Question): Promise<Answer>;
  /** A list that the user can search by typing. */
  pick<T>(title: string, items: Item<T>[]): Promise<T | undefined>;
  pickMany<T>(title: string, items: (Item<T> & { checked: boolean })[], detail?: string): Promise<T[] | undefined>;
  prompt(title: string, options?: { secret?: boolean; initial?: string }): Promise<string | undefined>;
  setDraft(text: string): void;
  /** Shows a call, or the job that it started, in the tool pane. */
  watch(callId: string): void;
  /** Closes this conversation and shows another. */
  open(conversation: Conversation): Promise<void>;
  quit(): void;
}
