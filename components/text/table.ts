import { inline } from './inline.ts';
import { theme } from './theme.ts';
import { pad, width, wrap } from './wrap.ts';

const GAP = '  ';
/** Columns that would be squeezed below this are drawn as a list instead. */
const NARROWEST_COLUMN = 8;

type Alignment = 'left' | 'center' | 'right';

export interface Columns {
  titles: string[];
  alignments: Alignment[];
  /** Absent when the columns do not fit side by side. */
  widths?: number[];
}

const split = (line: string) =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll('\\|', '|').replaceAll('\t', ' '));

/** Whether a line is the `|---|---|` that makes a table of the line before it. */
export function underlines(header: string, line: string): boolean {
  const cells = split(line);
  return line.includes('|') && cells.length === split(header).length && cells.every((cell) => /^:?-+:?$/.test(cell));
}

/** Cells beyond the last column join it, so that a stray bar loses no text. */
function cellsOf(line: string, count: number): string[] {
  const cells = split(line);
  return Array.from({ length: count }, (_, index) =>
    inline(index < count - 1 ? (cells[index] ?? '') : cells.slice(index).join(' | ')),
  );
}

/** Sizes the columns for these lines. With `growing`, spare room is shared out for the rows still to come. */
export function startTable(lines: string[], room: number, growing: boolean): { columns: Columns; rows: string[] } {
  const [header = '', underline = '', ...lineOfEach] = lines;
  const alignments = split(underline).map(alignmentOf);
  const titles = cellsOf(header, alignments.length).map((title) => theme.strong(title));
  const body = lineOfEach.map((line) => cellsOf(line, titles.length));
  const wanted = titles.map((_, index) =>
    Math.max(2, ...[titles, ...body].flatMap((cells) => (cells[index] ?? '').split('\n').map(width))),
  );
  const widths = share(wanted, room - GAP.length * (titles.length - 1), growing);
  const columns = { titles, alignments, widths };
  const head = widths
    ? [...sideBySide(titles, widths, alignments), theme.muted(widths.map((size) => '─'.repeat(size)).join(GAP))]
    : wrap(titles.join(' · '), room);
  return { columns, rows: [...head, ...body.flatMap((cells) => draw(cells, columns, room))] };
}

export const tableRows = (line: string, columns: Columns, room: number): string[] =>
  draw(cellsOf(line, columns.titles.length), columns, room);

function alignmentOf(underline: string): Alignment {
  if (!underline.endsWith(':')) return 'left';
  return underline.startsWith(':') ? 'center' : 'right';
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** The widest columns give way first. */
function share(wanted: number[], room: number, growing: boolean): number[] | undefined {
  const spare = room - sum(wanted);
  if (spare >= 0) return wanted.map((size) => size + (growing ? Math.min(size, Math.floor(spare / wanted.length)) : 0));
  for (let most = room; most >= NARROWEST_COLUMN; most--) {
    const widths = wanted.map((size) => Math.min(size, most));
    if (sum(widths) <= room) return widths;
  }
  return undefined;
}

function draw(cells: string[], { titles, alignments, widths }: Columns, room: number): string[] {
  if (widths) return sideBySide(cells, widths, alignments);
  return ['', ...cells.flatMap((cell, index) => wrap(`${titles[index]}: ${cell}`, room))];
}

function sideBySide(cells: string[], widths: number[], alignments: Alignment[]): string[] {
  const wrapped = widths.map((size, index) => wrap(cells[index] ?? '', size));
  return Array.from({ length: Math.max(...wrapped.map((rows) => rows.length)) }, (_, row) =>
    widths
      .map((size, index) => align(wrapped[index]?.[row] ?? '', size, alignments[index]))
      .join(GAP)
      .trimEnd(),
  );
}

function align(text: string, size: number, alignment: Alignment = 'left'): string {
  const before = (size - width(text)) * { left: 0, center: 0.5, right: 1 }[alignment];
  return pad(' '.repeat(Math.floor(before)) + text, size);
}
