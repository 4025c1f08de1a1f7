import type { Effect } from './tool.ts';

/** What one writing call changed. */
export interface Checkpoint {
  changes: FileChange[];
}

export interface FileChange {
  /** Absolute. */
  path: string;
}

export interface Checkpoints {
  /** Called as each request goes out, so that snapshots are taken while the model streams. */
  prepare(): void;
  /** Runs a call that may write, and appends a checkpoint entry for what it changed. */
  around<T>(effects: Effect[], run: () => Promise<T>): Promise<T>;
}
