type Cleanup = () => unknown;

// The benchmark and the scripts use these helpers too, and vitest cannot be loaded outside a test run.
const vitest = process.env.VITEST ? await import('vitest') : undefined;
const pending: Cleanup[] = [];

/** Runs `cleanup` when the current test ends or, outside a test, at the end of `withCleanup`. Last in, first out. */
export function onCleanup(cleanup: Cleanup) {
  if (vitest) vitest.onTestFinished(async () => void (await cleanup()));
  else pending.push(cleanup);
}

export async function withCleanup<T>(work: () => Promise<T>): Promise<T> {
  const earlier = pending.length;
  try {
    return await work();
  } finally {
    for (const cleanup of pending.splice(earlier).reverse()) await cleanup();
  }
}
