import { advance, type Breaking, cellsOf, characterAt, rowEnds } from './cells.ts';
import { cutter, Pen, unstyled } from './styles.ts';

// "Styled" text is trusted: it holds no control code but SGR, newlines and tabs.

const TAB_STOP = 4;

function expandTabs(line: string): string {
  if (!line.includes('\t')) return line;
  return line.replace(/([^\t]*)(\t*)/g, (_, before: string, tabs: string) =>
    tabs ? before + ' '.repeat(tabs.length * TAB_STOP - (cellsOf(unstyled(before)) % TAB_STOP)) : before,
  );
}

/** The cells that one line takes. */
export const width = (styled: string): number => cellsOf(unstyled(expandTabs(styled)));

/** Rows of at most `columns` cells, each of which closes its own styles. */
export function wrap(styled: string, columns: number, breaking: Breaking = 'words'): string[] {
  const limit = Math.max(1, columns);
  const pen = new Pen();
  const rows: string[] = [];
  for (const line of styled.split('\n').map(expandTabs)) {
    const text = unstyled(line);
    const cut = cutter(line, pen);
    let start = 0;
    for (const end of rowEnds(text, limit, breaking)) {
      const brokeAtSpace = breaking === 'words' && text[end - 1] === ' ' && (end < text.length || end - start > 1);
      const shown = brokeAtSpace ? end - 1 : end;
      const tooWide = shown > start && cellsOf(characterAt(text, start)) > limit;
      rows.push(tooWide ? '…' : cut(start, shown));
      start = end;
    }
    // Styles that change after the line's last character still reach the next line.
    cut(start, start);
  }
  return rows;
}

/** One row of at most `columns` cells. Newlines become spaces, and `mark` stands for what is cut off. */
export function fit(styled: string, columns: number, mark = '…'): string {
  if (columns < 1) return '';
  const line = expandTabs(styled.replaceAll('\n', ' '));
  const text = unstyled(line);
  const cut = cutter(line, new Pen());
  if (advance(text, 0, columns).end === text.length) return cut(0, text.length);
  return cut(0, advance(text, 0, columns - mark.length).end) + mark;
}

/** A row with spaces added to make it `columns` wide. */
export const pad = (row: string, columns: number): string => row + ' '.repeat(Math.max(0, columns - width(row)));

/** Puts `first` before the first row and `rest` before the others. */
export const hang = (rows: string[], first: string, rest = ' '.repeat(width(first))): string[] =>
  rows.map((row, index) => (index === 0 ? first : rest) + row);

/** Wraps a text beside a margin, such as a bullet or a line number. The margin gets at most half of the width. */
export function wrapBeside(margin: Margin, styled: string, columns: number, breaking?: Breaking): string[] {
  const { first, rest, room } = fitMargin(margin, columns);
  return hang(wrap(styled, room, breaking), first, rest);
}

/** What stands before the first row, and before each other row. Both are equally wide. */
export interface Margin {
  first: string;
  rest: string;
}

export function fitMargin({ first, rest }: Margin, columns: number): Margin & { room: number } {
  const size = width(first);
  const most = Math.floor(columns / 2);
  if (size <= most) return { first, rest, room: columns - size };
  return { first: fit(first, most, ''), rest: fit(rest, most, ''), room: columns - most };
}
