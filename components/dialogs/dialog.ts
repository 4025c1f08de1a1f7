import { plural } from '../../src/core/text.ts';
import type { Key } from '../editor/key.ts';
import { rowCache } from '../panes/cache.ts';
import type { Size } from '../terminal/display.ts';
import { plainRows, revealed } from '../text/plain.ts';
import { theme } from '../text/theme.ts';

/** What a dialog looks like at this moment. */
export interface Panel {
  title: string;
  rows: string[];
  /** Goes in the bottom border. */
  footer: string;
  caret?: { column: number; row: number };
}

/** Something that takes the keys until it has its answer. It keeps its own state, and is drawn again after each key. */
export interface Dialog {
  /** Set for the agent's question, which the store holds. */
  questionId?: number;
  /** At most `size.rows` rows. */
  draw(size: Size): Panel;
  /** False when it has no use for the key. */
  press(key: Key): boolean;
  scroll(rows: number): void;
  dismiss(): void;
  /** True while single letters answer it. The draft then stays in view and gets the other keys. */
  awaitsLetter?(): boolean;
}

/** Rows that may not all fit, and the user's place in them. */
export function pager(layOut: (columns: number, rows: number) => string[]) {
  const cached = rowCache();
  let top = 0;
  let page = 1;
  let count = 0;
  const scroll = (rows: number) => {
    top = Math.max(0, Math.min(top + rows, count - page));
  };
  return {
    scroll,
    draw({ columns, rows }: Size): string[] {
      const all = cached(layOut, `${columns} ${rows}`, () => layOut(columns, rows));
      [count, page] = [all.length, Math.max(1, rows)];
      scroll(0);
      return all.slice(top, top + page);
    },
    /** Says what is out of view, if anything. */
    rest(): string {
      const below = count - top - page;
      if (below > 0) return `↓ ${plural(below, 'more line')} · PgDn`;
      return top > 0 ? `↑ ${plural(top, 'line')} above · PgUp` : '';
    },
    press(chord: string): boolean {
      const rows = { up: -1, down: 1, pageup: -page, pagedown: page }[chord];
      if (rows) scroll(rows);
      return rows !== undefined;
    },
  };
}

/** A title goes in the border if it fits there, and else wraps inside, so that none of it is lost. */
export function headed(untrusted: string, columns: number): { title: string; rows: string[] } {
  const rows = plainRows(revealed(untrusted), columns - 2);
  return rows.length === 1
    ? { title: rows.join(''), rows: [] }
    : { title: '', rows: rows.map((row) => theme.strong(row)) };
}
