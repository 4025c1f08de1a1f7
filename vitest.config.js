import { defineConfig } from 'vitest/config';

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: 'test/support/build-once.ts',
    ...(mode === 'soak'
      ? { include: ['test/soak/*.soak.ts'], testTimeout: 30 * 60_000, fileParallelism: false }
      : { include: ['test/**/*.test.{ts,tsx}'], testTimeout: 30_000 }),
  },
}));
