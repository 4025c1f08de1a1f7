import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Tests must not depend on the caller's terminal or proxy. The workers inherit this environment.
const CALLERS_OWN =
  /^(NO_COLOR|FORCE_COLOR|COLORTERM|TERM_PROGRAM|TMUX|SSH_\w+|INK_\w+|XDG_\w+|(https?|all|no)_proxy)$/i;
for (const name of Object.keys(process.env)) if (CALLERS_OWN.test(name)) delete process.env[name];

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: 'test/support/build-once.ts',
    env: { TERM: 'xterm-256color' },
    ...(mode === 'soak'
      ? { include: ['test/soak/*.soak.ts'], testTimeout: 30 * 60_000, hookTimeout: 120_000, fileParallelism: false }
      : {
          include: ['test/**/*.test.{ts,tsx}'],
          testTimeout: 30_000,
          // No test mocks a module, so files can share a worker. Many wait on a terminal, so one more worker than cores.
          isolate: false,
          maxWorkers: availableParallelism() + 1,
        }),
  },
}));
