import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { readdir, rm, rmdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../core/errors.ts';

const FILE_LIMIT = 64_000_000;
const TOTAL_LIMIT = 500_000_000;
const KEEP_MS = 7 * 24 * 3600 * 1000;
const NAME = /^output-[0-9a-f]{8}\.txt$/;

/** One command's output on disk. A disk that is full or read-only costs the file, never the command. */
export class SavedOutput {
  readonly path: string;
  /** Why the file stops short, if it does. */
  private problem: string | undefined;
  private fd: number | undefined;
  private size = 0;

  constructor(folder: string) {
    this.path = join(folder, `output-${randomUUID().slice(0, 8)}.txt`);
  }

  append(text: string): void {
    if (this.problem) return;
    try {
      if (this.size === 0) mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      this.fd ??= openSync(this.path, 'a', 0o600);
      this.size += writeSync(this.fd, text);
      if (this.size >= FILE_LIMIT) this.problem = `the first ${FILE_LIMIT / 1e6} MB of the output is in ${this.path}`;
    } catch (error) {
      this.problem = `the output could not be saved (${messageOf(error)})`;
    }
  }

  /** Where the model finds the output. */
  describe(): string {
    return this.problem ?? `all of the output is in ${this.path}`;
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
    this.fd = undefined;
  }
}

/** Removes saved output that is old, or the oldest beyond the total, from `folder` and the conversations beside it. */
export async function pruneOutput(folder: string, totalLimit = TOTAL_LIMIT): Promise<void> {
  // Another agent may be pruning too, so anything can vanish meanwhile.
  const list = (path: string) => readdir(path).catch(() => []);
  const files = [];
  for (const conversation of await list(dirname(folder))) {
    const parent = join(dirname(folder), conversation);
    for (const name of (await list(parent)).filter((name) => NAME.test(name))) {
      const stats = await stat(join(parent, name)).catch(() => undefined);
      if (stats) files.push({ parent, name, size: stats.size, changedAt: stats.mtimeMs });
    }
  }
  let total = 0;
  for (const { parent, name, size, changedAt } of files.sort((a, b) => b.changedAt - a.changedAt)) {
    total += size;
    if (total <= totalLimit && Date.now() - changedAt < KEEP_MS) continue;
    await rm(join(parent, name)).catch(() => {});
    if (parent !== folder) await rmdir(parent).catch(() => {});
  }
}
