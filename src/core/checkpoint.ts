import type { Effect } from './tool.ts';

/** What changed while a writing call ran. Saved with the conversation, so a change here is a change of its format. */
export interface Checkpoint {
  changes: FileChange[];
  /** Set when the changes are an undo's own, kept for redo. The undo's rewind is then the next entry. */
  undo?: true;
}

export interface FileChange {
  /** Absolute, with no link among its folders. */
  path: string;
  before: PathState;
  after: PathState;
}

export type PathState =
  | { kind: 'absent' }
  /** `hash` is the SHA-256 of the content, and names its saved copy. */
  | { kind: 'file'; hash: string; mode: number }
  | { kind: 'link'; target: string }
  | { kind: 'folder'; mode: number }
  /** Something of which there is no copy. `why` is for the user, and `stamp` tells whether it has changed. */
  | { kind: 'unsaved'; why: string; stamp: string };

export interface Checkpoints {
  /** Called as each request goes out, so that snapshots are taken while the model streams. */
  prepare(): void;
  /**
   * Runs a call that may write, and appends a checkpoint entry for what it changed. Calls may overlap. If the signal
   * aborts during the wait for a snapshot, it rejects and the call never runs.
   */
  around<T>(effects: Effect[], run: () => Promise<T>, signal: AbortSignal): Promise<T>;
  /**
   * A command's checkpoint follows its result, so that the model can think meanwhile. All else waits for this: what a
   * hook or the user changed before then would count as the command's, and a new turn would take the checkpoint.
   */
  recorded(): Promise<void>;
}
