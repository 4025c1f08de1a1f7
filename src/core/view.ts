/** What the user sees of a call. Front ends draw by `kind`, never by tool name. Views are saved, so they stay small. */
export type View = TextView | DiffView | TerminalView | PlanView | SubagentView;

interface ViewBase {
  /** A few words for the call's title row: "42 lines", "+1 -1", "exit 2". */
  summary?: string;
}

export interface TextView extends ViewBase {
  kind: 'text';
  text: string;
  markdown?: boolean;
}

export interface DiffView extends ViewBase {
  kind: 'diff';
  files: FileDiff[];
}

export interface FileDiff {
  path: string;
  hunks: Hunk[];
  /** Stands in for, or adds to, the hunks: "binary file", "300 lines not shown". */
  note?: string;
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each starts with ' ', '+' or '-'. */
  lines: string[];
}

export interface TerminalView extends ViewBase {
  kind: 'terminal';
  /** Scrollback, then the screen. The only escape codes are SGR, and each line closes its own. */
  lines: string[];
  /** The file that holds all of the output, when `lines` does not. */
  outputFile?: string;
  /** Present while the terminal is alive; never saved. */
  live?: LiveTerminal;
}

export interface LiveTerminal {
  /** The handle that `Terminals` takes. */
  id: number;
  /** `row` indexes `lines`. Absent when the program hides its cursor. */
  cursor?: { row: number; column: number };
  waitingFor?: 'input' | 'password';
  timeoutSeconds?: number;
  /** What the timeout has counted: up to `since`, and from then on unless that is absent, as while the user types. */
  clock?: { usedMs: number; since?: number };
  /** A full-screen program: crop its lines, never wrap them. */
  fullScreen: boolean;
}

export interface PlanItem {
  text: string;
  status: 'pending' | 'in_progress' | 'completed';
}

export interface PlanView extends ViewBase {
  kind: 'plan';
  items: PlanItem[];
}

export interface SubagentView extends ViewBase {
  kind: 'subagent';
  calls: { id?: string; name: string; subject: string; status: CallStatus }[];
  /** What the child's running call shows. */
  current?: View;
  /** The child's latest words, and at the end its answer. */
  text: string;
}

export type Outcome = 'ok' | 'error' | 'refused' | 'interrupted';
export type CallStatus = 'streaming' | 'pending' | 'running' | Outcome;
