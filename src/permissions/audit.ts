import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { subjectOf } from '../core/message.ts';
import type { Audit } from '../core/permission.ts';
import { clip } from '../core/text.ts';

/** Past this size the log becomes `FILE.1`, in place of the one before. */
const MOST_BYTES = 10_000_000;
const MOST_CHARACTERS = 4_000;

/** Appends one JSON line for each call. It never throws, as the call has already run: `warn` hears the first failure. */
export function createAudit(file: string, conversation: string, warn: (message: string) => void): Audit {
  let warned = false;
  return ({ name, input }, decision, outcome) => {
    const line = {
      version: 1,
      time: new Date().toISOString(),
      conversation,
      tool: name,
      what: clip(input.command || input.path ? subjectOf(input) : JSON.stringify(input), MOST_CHARACTERS),
      by: decision?.by ?? 'nobody',
      sandboxed: Boolean(decision?.allowed && decision.sandboxed),
      outcome,
    };
    try {
      // Looked up each time, because other agents share the file.
      const size = statSync(file, { throwIfNoEntry: false })?.size;
      if (size === undefined) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      else if (size > MOST_BYTES) renameSync(file, `${file}.1`);
      appendFileSync(file, `${JSON.stringify(line)}\n`, { mode: 0o600 });
    } catch (error) {
      if (!warned) warn(`Cannot write the audit log: ${messageOf(error)}`);
      warned = true;
    }
  };
}
