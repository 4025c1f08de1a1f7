import { readdirSync, type Stats } from 'node:fs';
import { basename } from 'node:path';
import type { FileChange, PathState } from '../core/checkpoint.ts';
import type { Copies, Index } from './copies.ts';
import { type Coverage, REPOSITORY, Scope } from './coverage.ts';
import { FILE_LIMIT, isRepository } from './limits.ts';
import { pacer, SLICE_MS } from './pace.ts';
import { ABSENT, failed, isSettled, lstat, modeOf, sameState, stampOf, stateOf, unsaved } from './path-state.ts';
import type { Watcher } from './watcher.ts';

interface Node {
  state: PathState;
  /** Of a file: `state` holds for as long as the file has this stamp. */
  stamp?: string;
  /** What the node takes of its scope's allowance. */
  bytes: number;
  folder?: Folder;
}

interface Folder {
  path: string;
  scope: Scope;
  nodes: Map<string, Node>;
}

/** The last known state of every path under the roots, with a saved copy of each file. */
export class Snapshot {
  /** Whether the first update has ended. */
  isTaken = false;
  /** Stands for `/`, and holds each root under the rest of its path. */
  readonly #top: Folder = { path: '', scope: Scope.outermost(), nodes: new Map() };
  /** The names that the watcher has reported since they were last looked at. */
  readonly #heard = new Map<Folder, Set<string>>();
  /** By identity: one that is moved stays left out, or undo would take its files for new ones and delete them. */
  readonly #leftOut = new Map<string, string>();
  #index: Index = new Map();
  #changes?: FileChange[];
  #pause = pacer();

  constructor(
    private readonly coverage: Coverage,
    private readonly copies: Copies,
    private readonly watcher: Watcher,
    private readonly signal: AbortSignal,
  ) {}

  /** Catches up with the disk and returns what differed. `thorough` looks at every path. Calls must not overlap. */
  async update(thorough: boolean): Promise<FileChange[]> {
    if (!this.isTaken) this.#index = await this.copies.loadIndex();
    const changes: FileChange[] = [];
    this.#changes = this.isTaken ? changes : undefined;
    this.#pause = pacer(this.signal);
    const start = performance.now();
    await this.#walk(thorough);
    // What changed behind a long walk belongs to this update, not to the call that comes after it.
    if (performance.now() - start > SLICE_MS && this.watcher.working) await this.#walk(false);
    this.#index.clear();
    this.isTaken = true;
    return changes;
  }

  /** Goes through every path, as of the last update. */
  async forEach(see: (node: Node, path: string) => void, folder = this.#top): Promise<void> {
    for (const [name, node] of folder.nodes) {
      see(node, `${folder.path}/${name}`);
      if (node.folder) await this.forEach(see, node.folder);
    }
    await this.#pause();
  }

  async #walk(thorough: boolean): Promise<void> {
    const heardAll = await this.watcher.caughtUp();
    for (const root of this.coverage.roots) {
      const folder = this.#top.nodes.get(root.slice(1))?.folder;
      // A folder's own removal is reported under its own name.
      const replaced = !folder || this.#heard.get(folder)?.has(basename(root));
      if (thorough || !heardAll || replaced) await this.#visit(this.#top, root.slice(1));
      // No event tells of a commit, as `.git` is not watched.
      else this.#hear(folder, '.git');
    }
    // Outer folders first: a visit to one takes in, or drops, those inside it.
    for (const folder of [...this.#heard.keys()].sort((a, b) => a.path.length - b.path.length)) {
      const names = this.#heard.get(folder) ?? [];
      this.#heard.delete(folder);
      for (const name of names) await this.#visit(folder, name);
    }
  }

  #hear(folder: Folder, name: string): void {
    this.#heard.getOrInsert(folder, new Set()).add(name);
  }

  /** Looks at a path, and at all that is under it. */
  async #visit(parent: Folder, name: string): Promise<void> {
    await this.#pause();
    const old = parent.nodes.get(name);
    let node: Node | undefined;
    try {
      node = this.#look(parent, name, old);
    } catch {
      // Its folder has been shut. What was last known stays the best guess.
      return;
    }
    this.#put(parent, name, node);
    const folder = node?.folder;
    if (!folder) return;

    // Files that come into view are not new files.
    const changes = this.#changes;
    if (old?.state.kind === 'unsaved') this.#changes = undefined;
    // The watch comes first, so that nothing can be missed by both it and the listing.
    this.#heard.delete(folder);
    this.watcher.watch(folder.path, (inner) => this.#hear(folder, inner));
    for (const inner of new Set([...folder.nodes.keys(), ...filesFirst(folder.path)])) await this.#visit(folder, inner);
    this.#changes = changes;
  }

  /** Sets or removes a node, and notes the change. */
  #put(parent: Folder, name: string, node: Node | undefined): void {
    const old = parent.nodes.get(name);
    if (node === old) return;
    if (old?.folder && old.folder !== node?.folder) {
      this.watcher.unwatch(old.folder.path);
      this.#heard.delete(old.folder);
      for (const inner of old.folder.nodes.keys()) this.#put(old.folder, inner, undefined);
    }
    parent.scope.use((node ? 1 : 0) - (old ? 1 : 0), (node?.bytes ?? 0) - (old?.bytes ?? 0));
    if (node) parent.nodes.set(name, node);
    else parent.nodes.delete(name);
    const [before, after] = [old?.state ?? ABSENT, node?.state ?? ABSENT];
    if (this.#changes && !sameState(before, after))
      this.#changes.push({ path: `${parent.path}/${name}`, before, after });
  }

  #look(parent: Folder, name: string, old?: Node): Node | undefined {
    const path = `${parent.path}/${name}`;
    const stats = lstat(path);
    if (!stats) return undefined;
    if (isRepository(name)) {
      const moves = lstat(`${path}/logs/HEAD`);
      return { state: unsaved(REPOSITORY, String(moves?.size)), bytes: 0 };
    }
    if (stats.isDirectory()) return this.#lookAtFolder(parent, path, stats, old);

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

  #lookAtFolder(parent: Folder, path: string, stats: Stats, old?: Node): Node | undefined {
    if (this.coverage.isOwn(path)) return undefined;
    const state = stateOf(path, stats, this.copies);
    if (old?.folder) return { ...old, state };
    const identity = `${stats.ino} ${stats.birthtimeMs}`;
    let scope: Scope | string;
    try {
      scope = this.#leftOut.get(identity) ?? parent.scope.enter(path);
    } catch (error) {
      return { state: failed(error, identity), bytes: 0 };
    }
    if (typeof scope !== 'string') return { state, bytes: 0, folder: { path, scope, nodes: new Map() } };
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
