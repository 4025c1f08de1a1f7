import * as crypto from 'node:crypto';
import { mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Paths, shortHash } from '../config/paths.ts';
import { replacePath } from '../files/disk.ts';
import { KEPT_BYTES, KEPT_DAYS } from './limits.ts';

/** The hash of each file in a snapshot, by its stamp. It spares the next start from reading them all again. */
export type Index = Map<string, string>;

const INDEX_FILE = 'index-1.json';

/** The saved contents of one workspace's files, each named by its hash. Several agents can share them with no lock. */
export class Copies {
  readonly #folder: string;
  /** Since the last pruning. */
  addedBytes = 0;

  constructor(paths: Paths) {
    this.#folder = join(paths.state, 'snapshots', shortHash(paths.workspace));
  }

  add(bytes: Buffer): string {
    const hash = crypto.hash('sha256', bytes);
    const path = `${this.#folder}/${hash}`;
    try {
      // With no draft, which would double the cost of a first snapshot. A copy that is cut short is mended below.
      writeFileSync(path, bytes, { mode: 0o600, flag: 'wx' });
    } catch {
      if (this.keep(hash) && statSync(path).size === bytes.length) return hash;
      this.#write(hash, bytes);
    }
    this.addedBytes += bytes.length;
    return hash;
  }

  /** Restarts the time until a copy is pruned. False if there is no such copy. */
  keep(hash: string): boolean {
    try {
      utimesSync(join(this.#folder, hash), new Date(), new Date());
      return true;
    } catch {
      return false;
    }
  }

  /** Undefined if the copy is pruned or damaged. */
  read(hash: string): Buffer | undefined {
    try {
      const bytes = readFileSync(join(this.#folder, hash));
      return crypto.hash('sha256', bytes) === hash ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  /** Empty if it cannot be read, which costs only time. */
  async loadIndex(): Promise<Index> {
    try {
      const saved = new Set(await readdir(this.#folder));
      const index: [string, string][] = JSON.parse(await readFile(join(this.#folder, INDEX_FILE), 'utf8'));
      return new Map(index.filter(([, hash]) => saved.has(hash)));
    } catch {
      return new Map();
    }
  }

  saveIndex(index: Index): void {
    this.#write(INDEX_FILE, Buffer.from(JSON.stringify([...index])));
  }

  /** Removes old copies but those `inUse`, and everything of the workspaces that no agent has opened for as long. */
  async prune(inUse: ReadonlySet<string>, signal: AbortSignal): Promise<void> {
    const expiry = Date.now() - KEPT_DAYS * 86_400_000;
    this.addedBytes = 0;
    let kept = 0;
    const spare = await newestFirst(this.#folder, (name) => name !== INDEX_FILE && !inUse.has(name), signal);
    for (const { path, size, mtimeMs } of spare) {
      signal.throwIfAborted();
      kept += size;
      if (mtimeMs < expiry || kept > KEPT_BYTES) await rm(path, { force: true });
    }
    for (const { path, mtimeMs } of await newestFirst(dirname(this.#folder), () => true, signal)) {
      if (mtimeMs < expiry) await rm(path, { recursive: true, force: true });
    }
  }

  #write(name: string, bytes: Buffer): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    replacePath(join(this.#folder, name), (draft) => writeFileSync(draft, bytes, { mode: 0o600 }));
  }
}

async function newestFirst(folder: string, wanted: (name: string) => boolean, signal: AbortSignal) {
  const found = [];
  for (const name of (await readdir(folder)).filter(wanted)) {
    signal.throwIfAborted();
    const path = join(folder, name);
    // Another agent may be pruning too.
    const stats = await stat(path).catch(() => undefined);
    if (stats) found.push({ path, size: stats.size, mtimeMs: stats.mtimeMs });
  }
  return found.sort((a, b) => b.mtimeMs - a.mtimeMs);
}
