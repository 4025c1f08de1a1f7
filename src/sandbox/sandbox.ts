import type { Env } from '../config/paths.ts';
import { messageOf } from '../core/errors.ts';
import type { PathPolicy } from '../core/permission.ts';
import type { Confinement } from '../shell/confinement.ts';
import type { Session } from './session.ts';

export interface SandboxOptions {
  /** Called for every command. */
  policy(): PathPolicy;
  /** The signal aborts when the command stops waiting for the answer. */
  allowHost(host: string, port: number, signal: AbortSignal): Promise<boolean>;
  env: Env;
  /** Both are writable in the policy, and are created here. */
  tempDir: string;
  cacheDir: string;
}

export type Readiness = { ok: true } | { ok: false; reason: string; fix: string };

export interface Sandbox extends Confinement {
  /** Starts the sandbox and proves that it confines, once. Never rejects. */
  ready(): Promise<Readiness>;
  /** Ends whatever still runs inside. */
  close(): Promise<void>;
}

/** The sandbox cannot work here until the user does `fix`. */
export class Unavailable extends Error {
  constructor(
    reason: string,
    readonly fix: string,
  ) {
    super(reason);
  }
}

/** Does nothing until it is first used. */
export function createSandbox(options: SandboxOptions): Sandbox {
  let session: Promise<Session> | undefined;
  let asking = 0;
  let onAsking = (_: boolean) => {};

  async function allowHost(host: string, port: number, signal: AbortSignal): Promise<boolean> {
    if (++asking === 1) onAsking(true);
    try {
      return await options.allowHost(host, port, signal);
    } finally {
      if (--asking === 0) onAsking(false);
    }
  }
  const open = () => (session ??= import('./session.ts').then((it) => it.openSession({ ...options, allowHost })));

  return {
    ready: () =>
      open().then(
        () => ({ ok: true }),
        (error) => ({
          ok: false,
          reason: messageOf(error),
          fix: error instanceof Unavailable ? error.fix : `Check that you can write to ${options.tempDir}.`,
        }),
      ),
    enter: async (cwd, env) => (await open()).enter(cwd, env),
    review: async (result) => (await open()).review(result),
    watchQuestions(listener) {
      onAsking = listener;
    },
    close: async () => (await session?.catch(() => undefined))?.close(),
  };
}
