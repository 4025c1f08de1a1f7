import { hash } from 'node:crypto';
import { realPath } from './paths.ts';

/** What each file held when the model last read or wrote it. */
export class Seen {
  readonly #hashes = new Map<string, string>();

  note(path: string, bytes: Buffer): void {
    this.#hashes.set(realPath(path), hash('sha256', bytes));
  }

  compare(path: string, bytes: Buffer): 'unread' | 'changed' | 'current' {
    const known = this.#hashes.get(realPath(path));
    if (known === undefined) return 'unread';
    return known === hash('sha256', bytes) ? 'current' : 'changed';
  }

  forget(): void {
    this.#hashes.clear();
  }
}
