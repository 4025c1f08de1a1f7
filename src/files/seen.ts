import { createHash } from 'node:crypto';
import { realTarget } from './disk.ts';

export const hashOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');

/** What each file held when the model last read or wrote it. */
export class Seen {
  readonly #hashes = new Map<string, string>();

  note(path: string, bytes: Buffer): void {
    this.#hashes.set(realTarget(path), hashOf(bytes));
  }

  compare(path: string, bytes: Buffer): 'unread' | 'changed' | 'current' {
    const hash = this.#hashes.get(realTarget(path));
    if (hash === undefined) return 'unread';
    return hash === hashOf(bytes) ? 'current' : 'changed';
  }

  forget(): void {
    this.#hashes.clear();
  }
}
