import type { Entry } from '../core/entry.ts';
import { UsageError } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { isEntry } from './shape.ts';

export const VERSION = 1;

/** A conversation file's first line. Every later line is an entry. */
interface Header {
  type: 'conversation';
  version: number;
  /** The launch folder. */
  cwd: string;
  createdAt: string;
  /** The start of the first message. */
  title: string;
}

export const toLine = (value: Header | Entry): string => `${JSON.stringify(value)}\n`;

/** There is none until the user has said something, as the conversation is not worth a file before that. */
export function headerFor(log: readonly Entry[], cwd: string): Header | undefined {
  for (const entry of log) {
    if (entry.type !== 'message' || entry.message.role !== 'user') continue;
    const words = entry.message.typed ?? entry.message.ran?.command;
    if (words === undefined) continue;
    const createdAt = new Date().toISOString();
    return { type: 'conversation', version: VERSION, cwd, createdAt, title: oneLine(words, 200) };
  }
  return undefined;
}

/** The value of each line that is not blank, or null. Line by line, since a file can be longer than any string. */
function* valuesIn(bytes: Buffer): Generator<unknown, undefined> {
  for (let start = 0; start < bytes.length;) {
    const newline = bytes.indexOf(0x0a, start);
    const end = newline < 0 ? bytes.length : newline;
    const line = bytes.toString('utf8', start, end).trim();
    start = end + 1;
    if (line) yield parseOrNull(line);
  }
}

function parseOrNull(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

/** `bytes` may be just the start of a file. */
export function parseHeader(bytes: Buffer): Header | undefined {
  const value = valuesIn(bytes).next().value as Header | null | undefined;
  return value?.type === 'conversation' && typeof value.version === 'number' ? value : undefined;
}

/** A line that cannot be read becomes a notice, so that every entry keeps the place by which a rewind knows it. */
export function parseLog(file: string, bytes: Buffer): Entry[] {
  const header = parseHeader(bytes);
  if (!header) throw new UsageError(`${file} does not start as a saved conversation does, so it cannot be opened.`);
  if (header.version > VERSION) {
    throw new UsageError(`${file} was saved by a newer coding-agent (format ${header.version}). Upgrade to open it.`);
  }
  return [...valuesIn(bytes)].slice(1).map((value, index) => {
    if (isEntry(value)) return value;
    return { type: 'notice', level: 'warning', text: `Entry ${index + 1} was not saved whole, and is left out.` };
  });
}
