import { readdirSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { FileChange, PathState } from '../core/checkpoint.ts';
import type { Copies, Index } from './copies.ts';
import { type Coverage, isRepository, REPOSITORY, Scope } from './coverage.ts';
import { FILE_LIMIT } from './limits.ts';
import { ABSENT, failed, isSettled, lstat, modeOf, sameState, stampOf, stateOf, unsaved } from './path-state.ts';
import { emptyFolder, entriesIn, type Folder, mark, type Node, pathIn } from './tree.ts';
import type { Watcher } from './watcher.ts';

/** The longest that a walk keeps the screen and the model's stream waiting. */
const SLICE_MS = 4;

/** Yields wherever it can pause. */
type Walk = Generator<void, void>;

/** The last known state of every path under the roots, with a saved copy of each file. */
export class Snapshot {
  /** Holds the roots, each under its whole path. */
  readonly #top = emptyFolder('', Scope.outermost());
  /** By identity: one that is moved stays left out, or undo would take its files for new ones and delete them. */
  readonly #leftOut = new Map<string, string>();
  #index: Index = new Map();
  #changes?: FileChange[];
  #taken = false;

  constructor(
    private readonly coverage: Coverage,
    private readonly copies: Copies,
    private readonly watcher: Watcher,
    private readonly signal: AbortSignal,
  ) {}

  /** Catches up with the disk and returns what differed. `thorough` looks at every path. Calls must not overlap. */
  async update(thorough = false): Promise<FileChange[]> {
    if (!this.#taken) this.#index = await this.copies.loadIndex();
    const changes: FileChange[] = [];
    this.#changes = this.#taken ? changes : undefined;
    const paused = await this.#walkInSlices(thorough);
    // What changed behind a long walk belongs to this update, not to the call that comes after it.
    if (paused && this.watcher.working) await this.#walkInSlices(false);
    this.#index.clear();
    this.#taken = true;
    return changes;
  }

  /** Every path, as of the last update. */
  entries = () => entriesIn(this.#top);

  /** Returns whether it had to pause. */
  async #walkInSlices(thorough: boolean): Promise<boolean> {
    const heardAll = await this.watcher.caughtUp();
    let paused = false;
    let pauseAt = performance.now() + SLICE_MS;
    for (const _ of this.#walk(thorough || !heardAll)) {
      if (performance.now() < pauseAt) continue;
      await setImmediate(undefined, { signal: this.signal });
      pauseAt = performance.now() + SLICE_MS;
      paused = true;
    }
    return paused;
  }

  *#walk(whole: boolean): Walk {
    for (const root of this.coverage.roots) {
      const marks = this.#top.nodes.get(root)?.folder?.marked;
      // A folder's own removal is reported under its own name. No event tells of a commit, as `.git` is not watched.
      const replaced = marks?.get(basename(root)) === 'whole';
      marks?.set('.git', 'whole');
      yield* this.#visit(this.#top, root, whole || replaced);
    }
  }

  *#visit(parent: Folder, name: string, whole: boolean): Walk {
    const old = parent.nodes.get(name);
    let node: Node | undefined;
    try {
      node = this.#look(parent, name, old);
    } catch {
      // Its folder has been shut. What was last known stays the best guess.
      return;
    }
    this.#put(parent, name, node);
    if (node?.folder) {
      // Files that come into view are not new files.
      const changes = this.#changes;
      if (old?.state.kind === 'unsaved') this.#changes = undefined;
      yield* this.#visitInside(node.folder, whole || node.folder !== old?.folder);
      this.#changes = changes;
    }
    yield;
  }

  *#visitInside(folder: Folder, whole: boolean): Walk {
    const marked = folder.marked;
    folder.marked = new Map();
    if (!whole) {
      for (const [name, how] of marked) yield* this.#visit(folder, name, how === 'whole');
      return;
    }
    // The watch comes first, so that nothing can be missed by both it and the listing.
    this.watcher.watch(folder.path, (name) => mark(folder, name, 'whole'));
    for (const name of new Set([...folder.nodes.keys(), ...filesFirst(folder.path)])) {
      yield* this.#visit(folder, name, true);
    }
  }

  /** Sets or removes a node, and notes the change. */
  #put(parent: Folder, name: string, node: Node | undefined): void {
    const old = parent.nodes.get(name);
    if (node === old) return;
    if (old?.folder && old.folder !== node?.folder) {
      this.watcher.unwatch(old.folder.path);
      for (const inner of old.folder.nodes.keys()) this.#put(old.folder, inner, undefined);
    }
    parent.scope.use((node ? 1 : 0) - (old ? 1 : 0), (node?.bytes ?? 0) - (old?.bytes ?? 0));
    if (node) parent.nodes.set(name, node);
    else parent.nodes.delete(name);
    const [before, after] = [old?.state ?? ABSENT, node?.state ?? ABSENT];
    if (!sameState(before, after)) this.#changes?.push({ path: pathIn(parent, name), before, after });
  }

  #look(parent: Folder, name: string, old?: Node): Node | undefined {
    const path = pathIn(parent, name);
    const stats = lstat(path);
    if (!stats) return undefined;
    if (isRepository(name)) {
      const moves = lstat(`${path}/logs/HEAD`);
      return { state: unsaved(REPOSITORY, String(moves?.size)), bytes: 0 };
    }
    if (stats.isDirectory())
      return this.coverage.isOwn(path) ? undefined : this.#lookAtFolder(parent, path, stats, old);

    const stamp = stampOf(stats);
    if (old?.stamp === stamp) return old;
    const bytes = stats.size > FILE_LIMIT ? 0 : stats.size;
    // What is already saved stays so, however it grows.
    const shortage = old?.state.kind === 'file' ? undefined : parent.scope.shortage(1, bytes);
    if (shortage) return { state: unsaved(shortage, stamp), stamp, bytes: 0 };
    const settled = isSettled(stats);
    const hash = this.#index.get(stamp);
    const state: PathState = hash ? { kind: 'file', hash, mode: modeOf(stats) } : stateOf(path, stats, this.copies);
    return { state, stamp: settled && state.kind !== 'unsaved' ? stamp : undefined, bytes };
  }

  #lookAtFolder(parent: Folder, path: string, stats: Stats, old?: Node): Node {
    const state = stateOf(path, stats, this.copies);
    if (old?.folder) return { ...old, state };
    const identity = `${stats.ino} ${stats.birthtimeMs}`;
    let scope: Scope | string;
    try {
      scope = this.#leftOut.get(identity) ?? parent.scope.enter(path);
    } catch (error) {
      return { state: failed(error, identity), bytes: 0 };
    }
    if (typeof scope !== 'string') return { state, bytes: 0, folder: emptyFolder(path, scope, parent) };
    this.#leftOut.set(identity, scope);
    return { state: unsaved(scope, identity), bytes: 0 };
  }
}

/** So that where room runs out, it is the deep files that go without. Empty if the folder is gone or shut. */
function filesFirst(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.sort((a, b) => Number(a.isDirectory()) - Number(b.isDirectory())).map(({ name }) => name);
  } catch {
    return [];
  }
}
