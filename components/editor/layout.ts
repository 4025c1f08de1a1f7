import { advance, cellsOf, rowEnds } from '../text/cells.ts';
import { cutter, Pen } from '../text/styles.ts';
import { theme } from '../text/theme.ts';
import { type Draft, type Editor, move } from './editor.ts';
import { FOLD, next, previous } from './motion.ts';

export interface Layout {
  rows: string[];
  caret: { row: number; column: number };
}

/** A tab is drawn in one cell, so that offsets in the draft and on the screen agree. */
const shown = (text: string) => text.replaceAll('\t', '→');

/** Each row's offsets in the text. The last cell of a row is kept free for the caret. */
function spansOf(text: string, width: number): { start: number; end: number }[] {
  let offset = 0;
  return text.split('\n').flatMap((line) => {
    const base = offset;
    offset += line.length + 1;
    const ends = rowEnds(line, Math.max(1, width - 1), 'words');
    return ends.map((end, index) => ({ start: base + (ends[index - 1] ?? 0), end: base + end }));
  });
}

function locate({ text: source, caret }: Draft, width: number) {
  const text = shown(source);
  const spans = spansOf(text, width);
  const row = spans.findLastIndex((span) => span.start <= caret);
  return { text, spans, row, column: cellsOf(text.slice(spans[row]?.start, caret)) };
}

export function layOut(draft: Draft, width: number): Layout {
  const { text, spans, row, column } = locate(draft, width);
  const cut = cutter(
    text.replace(FOLD, (label) => theme.accent(label)),
    new Pen(),
  );
  return { rows: spans.map(({ start, end }) => cut(start, end)), caret: { row, column: Math.min(column, width - 1) } };
}

/** The editor with its caret a row up or down, or undefined when there is no such row. */
export function moveRow(editor: Editor, step: -1 | 1, width: number): Editor | undefined {
  const { text, spans, row, column: current } = locate(editor, width);
  const target = spans[row + step];
  if (!target) return undefined;
  const column = editor.column ?? current;
  // The end of a wrapped row is the start of the next, and the caret would be drawn there.
  const last = spans[row + step + 1]?.start === target.end ? previous(text, target.end) : target.end;
  return { ...move(editor, Math.min(advance(text, target.start, column).end, last)), column };
}

/** A one-line field, scrolled sideways to keep the caret in view. */
export function fieldRow(draft: Draft, width: number, { masked = false } = {}): { row: string; column: number } {
  const text = masked ? '•'.repeat(draft.text.length) : shown(draft.text).replaceAll('\n', ' ');
  const excess = cellsOf(text.slice(0, draft.caret)) - (width - 1);
  const hidden = advance(text, 0, Math.max(0, excess));
  // A wide character that straddles the edge goes too.
  const start = hidden.cells < excess ? next(text, hidden.end) : hidden.end;
  return { row: text.slice(start, advance(text, start, width).end), column: cellsOf(text.slice(start, draft.caret)) };
}
