import type { Env } from '../config/paths.ts';

/** What the shell needs of a sandbox. */
export interface Confinement {
  /** The programs to put before bash, and the environment to start them in. Rejects if it cannot confine. */
  enter(cwd: string, env: Env): Promise<Entrance>;
  /** What the model should know, after a call, of what the sandbox blocked. */
  review(result: CallResult): Promise<string[]>;
  /** Says when a connection starts and stops waiting for the user's permission. */
  watchQuestions(listener: (asking: boolean) => void): void;
}

export interface Entrance {
  prefix: string[];
  env: Env;
  /** Changes whenever a sandbox that was entered earlier with the same prefix would be out of date. */
  version?: string;
}

export interface CallResult {
  command: string;
  output: string;
  failed: boolean;
}
