import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Entry } from '../core/entry.ts';
import { headerFor, toLine } from './format.ts';
import { lock } from './lock.ts';

/** What a resumed conversation's file holds already. */
export interface Resumed {
  entries: number;
  /** Its last line lacks its end. */
  torn: boolean;
  unlock(): void;
}

/** Keeps a file level with a log. After a failed write, the next goes on from that very byte, so there is no gap. */
export function createWriter(file: string, cwd: string, resumed?: Resumed) {
  let unlock = resumed?.unlock;
  let descriptor: number | undefined;
  let hasHeader = resumed !== undefined;
  let nextEntry = resumed?.entries ?? 0;
  let restOfLine: Buffer = Buffer.from(resumed?.torn ? '\n' : '');

  function finishLine(): void {
    if (descriptor === undefined) {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      unlock ??= lock(file);
      descriptor = openSync(file, 'a', 0o600);
    }
    while (restOfLine.length > 0) restOfLine = restOfLine.subarray(writeSync(descriptor, restOfLine));
  }

  return {
    /** Throws if the disk refuses. */
    write(log: readonly Entry[]): void {
      if (!hasHeader) {
        const header = headerFor(log, cwd);
        if (!header) return;
        restOfLine = Buffer.from(toLine(header));
        hasHeader = true;
      }
      finishLine();
      for (const entry of log.slice(nextEntry)) {
        restOfLine = Buffer.from(toLine(entry));
        nextEntry++;
        finishLine();
      }
    },

    close(): void {
      if (descriptor !== undefined) closeSync(descriptor);
      unlock?.();
      descriptor = unlock = undefined;
    },
  };
}
