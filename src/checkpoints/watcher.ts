import { type FSWatcher, watch } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from '../core/errors.ts';

/** Linux drops events beyond 16,384 unread, and Node does not say when. Well short of that, we stop relying on them. */
const TRUSTED_EVENTS = 4000;

/** Hears of changes in folders, so that a snapshot need not look at every file. */
export class Watcher {
  readonly #watches = new Map<string, FSWatcher>();
  #events = 0;

  /** Only Linux has queued an event by the time that its write returns. Elsewhere, silence proves nothing. */
  constructor(public working = process.platform === 'linux') {}

  /** Hears of the entries directly in a folder. Replaces an earlier watch, since the path may name a new folder. */
  watch(folder: string, onChange: (name: string) => void): void {
    if (!this.working) return;
    try {
      const fresh = watch(folder, { persistent: false }, (_, name) => {
        this.#events += name === null ? Infinity : 1;
        if (name !== null) onChange(name);
      });
      this.unwatch(folder);
      this.#watches.set(
        folder,
        fresh.on('error', () => this.close()),
      );
    } catch (error) {
      // A folder that has gone or is shut cannot be listed either. Anything else means that watches have run out.
      if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')) this.close();
    }
  }

  unwatch(folder: string): void {
    this.#watches.get(folder)?.close();
    this.#watches.delete(folder);
  }

  /** Waits for the events of all that has happened so far. False if any since the last call may have been missed. */
  async caughtUp(): Promise<boolean> {
    // The event loop polls once in full between these two.
    await setImmediate();
    await setImmediate();
    const complete = this.working && this.#events < TRUSTED_EVENTS;
    this.#events = 0;
    return complete;
  }

  close(): void {
    this.working = false;
    for (const folder of this.#watches.keys()) this.unwatch(folder);
  }
}
