import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { clip } from '../core/text.ts';
import type { Outcome } from '../core/view.ts';

/** Past this size the log becomes `FILE.1`, in place of the one before. */
const MOST_BYTES = 10_000_000;
const MOST_CHARACTERS = 4_000;

export interface AuditRecord {
  conversation: string;
  tool: string;
  /** The command, path or arguments, with keys already masked. */
  what: string;
  /** `Decision.by`. */
  by: string;
  sandboxed: boolean;
  outcome: Outcome;
}

/** Appends one JSON line for each record. It never throws, as the call has already run: `warn` hears the first failure. */
export function createAudit(file: string, warn?: (message: string) => void): (record: AuditRecord) => void {
  let warned = false;
  return (record) => {
    const line = { version: 1, time: new Date().toISOString(), ...record, what: clip(record.what, MOST_CHARACTERS) };
    try {
      // Looked up each time, because other agents share the file.
      const size = statSync(file, { throwIfNoEntry: false })?.size;
      if (size === undefined) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      else if (size > MOST_BYTES) renameSync(file, `${file}.1`);
      appendFileSync(file, `${JSON.stringify(line)}\n`, { mode: 0o600 });
    } catch (error) {
      if (!warned) warn?.(`Cannot write the audit log: ${messageOf(error)}`);
      warned = true;
    }
  };
}
