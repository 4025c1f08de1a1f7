import type { Entry } from '../core/entry.ts';
import { UsageError } from '../core/errors.ts';

export const VERSION = 1;

/** A conversation file's first line. Every later line is an entry. */
export interface Header {
  type: 'conversation';
  version: number;
  /** The launch folder. */
  cwd: string;
  createdAt: string;
  /** The start of the first message. */
  title: string;
}

export const toLine = (value: Header | Entry): string => `${JSON.stringify(value)}\n`;

function fromLine(line: string): Header | Entry | undefined {
  try {
    const value = JSON.parse(line);
    return typeof value.type === 'string' ? value : undefined;
  } catch {
    return undefined;
  }
}

export function parseHeader(line: string): Header | undefined {
  const value = fromLine(line);
  return value?.type === 'conversation' ? value : undefined;
}

/** A line that cannot be read becomes a notice, so that every entry keeps the place by which a rewind knows it. */
export function parseLog(file: string, text: string): Entry[] {
  const [first = '', ...lines] = text.split('\n').filter((line) => line.trim());
  const header = parseHeader(first);
  if (!header) throw new UsageError(`${file} does not start as a saved conversation does, so it cannot be opened.`);
  if (header.version > VERSION) {
    throw new UsageError(`${file} was saved by a newer coding-agent (format ${header.version}). Upgrade to open it.`);
  }
  return lines.map((line, index) => {
    const entry = fromLine(line);
    if (entry && entry.type !== 'conversation') return entry;
    return { type: 'notice', level: 'warning', text: `Entry ${index + 1} was not saved whole, and is left out.` };
  });
}
