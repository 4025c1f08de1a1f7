const listeners = new Set<() => void>();
let loads = 0;

/** Calls back each time that a grammar or parser has arrived, so that rows drawn without it can be drawn again. */
export function onHighlighterLoaded(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Rows are stale once this number has changed. */
export const loadCount = (): number => loads;

/** A library that loads when it is first asked for, and is undefined until it has. */
export function lazy<T>(load: () => Promise<T>): () => T | undefined {
  let value: T | undefined;
  let asked = false;
  const arrive = (loaded: T) => {
    value = loaded;
    loads++;
    for (const listener of [...listeners]) listener();
  };
  return () => {
    // An upgrade can remove the file from under a running program. Plain rows are better then than a crash.
    if (!asked) load().then(arrive, () => {});
    asked = true;
    return value;
  };
}
