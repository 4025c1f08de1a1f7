import { plural } from '../core/text.ts';
import { RESULT_LIMIT } from '../core/tool.ts';

const PAGE_LINES = 2000;
/** Leaves room for the note that says how to go on. */
const PAGE_CHARACTERS = RESULT_LIMIT - 1000;
const LINE_CHARACTERS = 10_000;

export interface Range {
  /** The first line, counted from 1. */
  offset?: number;
  limit?: number;
}

export function numbered(number: number, line: string): string {
  if (line.length <= LINE_CHARACTERS) return `${number}\t${line}`;
  const start = line.slice(0, LINE_CHARACTERS).replace(/[\ud800-\udbff]$/, '');
  return `${number}\t${start} [… line cut; read the rest with a command]`;
}

/** Numbered lines, up to what one result holds. Takes no more of `chunks` than it needs. */
export async function pageOf(chunks: AsyncIterable<string>, range: Range): Promise<{ text: string; summary: string }> {
  const first = range.offset || 1;
  const rows: string[] = [];
  const page = (...note: string[]) => ({ text: [...rows, ...note].join('\n'), summary: plural(rows.length, 'line') });
  let number = 0;
  let size = 0;
  for await (const lines of linesIn(chunks)) {
    for (const line of lines) {
      if (++number < first) continue;
      const row = numbered(number, line.replace(/\r$/, ''));
      size += row.length + 1;
      if (size > PAGE_CHARACTERS || rows.length === (range.limit ?? PAGE_LINES)) {
        return page(`[More follows. Continue with offset=${number}.]`);
      }
      rows.push(row);
    }
  }
  if (number === 0) return page('(empty file)');
  if (number < first) throw new Error(`offset ${first} is past the end: the file has ${plural(number, 'line')}.`);
  return page();
}

/** The lines that each chunk completes. Of an overlong line it keeps only enough to tell that it is one. */
async function* linesIn(chunks: AsyncIterable<string>): AsyncIterable<string[]> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = unfinished.length > LINE_CHARACTERS + 1 ? unfinished : unfinished + lines[0];
    unfinished = lines.pop() as string;
    yield lines;
  }
  if (unfinished) yield [unfinished];
}
