import { relative } from 'node:path';
import { orAbort } from '../agent/abort.ts';
import { foldersUpFrom } from '../config/paths.ts';
import type { FileChange, PathState } from '../core/checkpoint.ts';
import { messageOf } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import type { Effect } from '../core/tool.ts';
import { realPath } from '../files/paths.ts';
import type { CheckpointOptions } from './checkpoints.ts';
import { Copies, type Index } from './copies.ts';
import { Coverage } from './coverage.ts';
import { KEPT_BYTES } from './limits.ts';
import { capture, isUnexpected, lstat, sameState, stampOf, unsaved } from './path-state.ts';
import { Snapshot } from './snapshot.ts';
import { Watcher } from './watcher.ts';

const FIRST_LOOK_MS = 250;

/**
 * Tells the agent's changes from everyone else's. A file tool changes just the path that it names. A command can
 * change anything, so the snapshot is updated as it starts and ends, and what differs in between is the agent's.
 */
export class Recorder {
  readonly #closing = new AbortController();
  readonly #coverage: Coverage;
  readonly #copies: Copies;
  readonly #snapshot: Snapshot;
  #queue: Promise<unknown> = Promise.resolve();
  #lastEnd = this.#queue;
  #runningCommands = 0;
  #tidied = false;
  #toldOfGaps = false;

  constructor(
    private readonly options: CheckpointOptions,
    private readonly watcher = new Watcher(),
  ) {
    this.#coverage = new Coverage(options.paths, options.extraFolders);
    this.#copies = new Copies(options.paths);
    this.#snapshot = new Snapshot(this.#coverage, this.#copies, watcher, this.#closing.signal);
  }

  /** Updates the snapshot ahead of need, and prunes now and then. */
  async catchUp(thorough: boolean): Promise<void> {
    await this.#update({ thorough });
    if (this.#tidied && this.#copies.addedBytes < KEPT_BYTES / 10) return;
    this.#tidied = true;
    await this.#copies.prune(await this.#saveIndex(), this.#closing.signal);
  }

  /** Resolves to the copies that are in use. */
  async #saveIndex(): Promise<Set<string>> {
    const index: Index = new Map();
    const inUse = new Set<string>();
    await this.#snapshot.forEach(({ state, stamp }) => {
      if (state.kind !== 'file') return;
      inUse.add(state.hash);
      if (stamp) index.set(stamp, state.hash);
    });
    this.#copies.saveIndex(index);
    return inUse;
  }

  around<T>(effects: Effect[], run: () => Promise<T>, signal: AbortSignal): Promise<T> {
    if (effects.some(({ kind }) => kind !== 'read' && kind !== 'write')) return this.#aroundCommand(run, signal);
    const paths = effects.flatMap((effect) => (effect.kind === 'write' ? pathsMadeBy(effect.path) : []));
    return this.#aroundWrite(paths, run);
  }

  /** Resolves once the changes of every command that has ended are in the log. */
  async recorded(): Promise<void> {
    await this.#lastEnd;
  }

  async close(): Promise<void> {
    // A command that is cut short by quitting can be undone after a resume.
    if (this.#runningCommands) await this.#update();
    // Without an index, the next start would only be slower.
    if (this.#snapshot.isTaken && !this.#tidied) await this.#saveIndex().catch(() => {});
    this.#closing.abort();
    this.watcher.close();
    await this.#queue;
  }

  async #aroundCommand<T>(run: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const started = this.#update({ commands: +1 }).then(() => this.#tellOfGaps());
    try {
      await orAbort(started, signal);
      signal.throwIfAborted();
    } catch (error) {
      void this.#update({ commands: -1 });
      throw error;
    }
    const stopLooking = this.#lookNowAndThen();
    try {
      return await run();
    } finally {
      stopLooking();
      // The result need not wait for the copies.
      this.#lastEnd = this.#update({ commands: -1 });
    }
  }

  /** Records what a command has done so far, in case the agent is killed. Ever more rarely, as each look makes copies. */
  #lookNowAndThen(): () => void {
    let timer: NodeJS.Timeout;
    const lookAfter = (ms: number) => {
      timer = setTimeout(() => {
        void this.#update();
        lookAfter(ms * 2);
      }, ms).unref();
    };
    lookAfter(FIRST_LOOK_MS);
    return () => clearTimeout(timer);
  }

  async #aroundWrite<T>(paths: string[], run: () => Promise<T>): Promise<T> {
    // What a command has done to the same file so far must come earlier in the log.
    if (this.#runningCommands) await this.#update();
    const earlier = paths.map((path) => ({ path, before: this.#capture(path) }));
    try {
      return await run();
    } finally {
      const changes = earlier.map((change) => ({ ...change, after: this.#capture(change.path) }));
      this.#record(changes.filter(({ before, after }) => !sameState(before, after)));
      if (this.#runningCommands) await this.#update();
    }
  }

  #capture(path: string): PathState {
    const barrier = this.#coverage.barrier(path);
    if (!barrier) return capture(path, this.#copies);
    const stats = lstat(path);
    return unsaved(barrier, stats && stampOf(stats));
  }

  /** Updates run one at a time. `commands` is how many start or end with this one. Never rejects. */
  #update({ thorough = false, commands = 0 } = {}): Promise<unknown> {
    this.#queue = this.#queue.then(async () => {
      try {
        if (this.#closing.signal.aborted) return;
        const changes = await this.#snapshot.update(thorough);
        if (this.#runningCommands) this.#record(changes);
      } catch (error) {
        if (!this.#closing.signal.aborted)
          this.options.store.notify('warning', `Undo missed a step: ${messageOf(error)}`);
      } finally {
        this.#runningCommands += commands;
      }
    });
    return this.#queue;
  }

  #record(changes: FileChange[]): void {
    if (changes.length === 0) return;
    for (const { before } of changes) if (before.kind === 'file') this.#copies.keep(before.hash);
    this.options.store.append({ type: 'checkpoint', changes });
  }

  /** Once, before the first command, and only of gaps that the user would not expect. */
  async #tellOfGaps(): Promise<void> {
    if (this.#toldOfGaps) return;
    this.#toldOfGaps = true;
    const { store, paths } = this.options;
    for (const folder of this.#coverage.tooWide) {
      store.notify('info', `In ${folder}, undo covers the file tools but not commands, as it holds your home folder.`);
    }
    const gaps: { path: string; why: string }[] = [];
    await this.#snapshot.forEach(({ state }, path) => {
      if (state.kind === 'unsaved' && isUnexpected(state.why)) gaps.push({ path, why: state.why });
    });
    if (gaps.length === 0) return;
    const names = oneLine(gaps.map(({ path }) => relative(paths.cwd, path) || '.').join(', '), 200);
    store.notify('warning', `Undo does not cover what commands do to ${names} (${gaps[0]?.why}).`);
  }
}

/** The folders that a write to `path` would create, then the file itself. */
function pathsMadeBy(path: string): string[] {
  const paths = foldersUpFrom(realPath(path));
  return paths.filter((each, index) => index === 0 || !lstat(each)).reverse();
}
