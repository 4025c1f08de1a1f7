import { fstatSync } from 'node:fs';
import { UsageError } from '../core/errors.ts';

const LARGEST_INPUT = 16 << 20;
const SILENCE_MS = 1000;

/** What was piped in, to its end. A terminal or /dev/null gives nothing. */
export async function readPipedInput(): Promise<string> {
  if (fstatSync(0).isCharacterDevice()) return '';
  let hinted = false;
  const hint = setTimeout(() => {
    if (!hinted) process.stderr.write('Waiting for the end of piped input. Add </dev/null if there is none.\n');
    hinted = true;
  }, SILENCE_MS);
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of process.stdin) {
      hint.refresh();
      size += chunk.length;
      if (size > LARGEST_INPUT) throw new UsageError('The piped input is over 16 MB. Put it in a file, and name that.');
      chunks.push(chunk);
    }
  } finally {
    clearTimeout(hint);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
