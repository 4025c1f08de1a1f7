import { oneLine, printable } from '../../src/core/text.ts';
import { cellsOf, characterAt } from '../text/cells.ts';
import { theme } from '../text/theme.ts';
import { fit, hang, pad } from '../text/wrap.ts';
import type { ComposerState } from './composer.ts';
import { fieldRow, type Layout, layOut } from './layout.ts';
import type { Menu } from './menu.ts';

const MOST_MENU_ROWS = 8;
const PROMPT = ' › ';
const SEARCH_PROMPT = ' history › ';

export const draftWidth = (width: number): number => Math.max(2, width - PROMPT.length);

interface Box {
  width: number;
  maxRows: number;
  placeholder?: string;
  /** The first row of the draft that was shown last time, so that it scrolls only when the caret leaves it. */
  scroll?: number;
}

/** The menu, then the draft. */
export function composerRows(state: ComposerState, box: Box): Layout & { scroll: number } {
  const { width, maxRows, placeholder = '' } = box;
  const menu = state.menu ? menuRows(state.menu, width, Math.min(MOST_MENU_ROWS, maxRows - 1)) : [];
  if (state.search) {
    const { row, column } = fieldRow(state.search, Math.max(1, width - SEARCH_PROMPT.length));
    const caret = { row: menu.length, column: SEARCH_PROMPT.length + column };
    return { rows: [...menu, fit(theme.accent(SEARCH_PROMPT) + row, width)], caret, scroll: 0 };
  }

  const { rows, caret } = layOut(state.editor, draftWidth(width));
  if (state.editor.text === '') rows[0] = theme.muted(fit(placeholder, draftWidth(width)));
  const height = Math.min(rows.length, Math.max(1, maxRows - menu.length));
  const scroll = Math.max(caret.row - height + 1, Math.min(box.scroll ?? 0, caret.row, rows.length - height));
  const shown = hang(rows.slice(scroll, scroll + height), scroll > 0 ? theme.muted(' ↑ ') : theme.accent(PROMPT));
  if (height > 1 && scroll + height < rows.length) shown[height - 1] = theme.muted(' ↓ ') + rows[scroll + height - 1];
  return {
    rows: [...menu, ...shown],
    caret: { row: menu.length + caret.row - scroll, column: PROMPT.length + caret.column },
    scroll,
  };
}

function menuRows({ items, selected, note = '' }: Menu, width: number, most: number): string[] {
  if (most < 1) return [];
  if (items.length === 0) return [theme.muted(fit(`   ${note}`, width))];
  const first = Math.max(0, Math.min(selected - Math.floor(most / 2), items.length - most));
  const clean = (text: string) => oneLine(printable(text.slice(0, width * 4)), width * 2);
  const described = items.filter((item) => item.detail).map((item) => cellsOf(clean(item.label)));
  const labelWidth = Math.min(Math.max(0, ...described), Math.floor(width / 2));
  return items.slice(first, first + most).map(({ label, detail, isPath }, index) => {
    const name = isPath ? keepEnd(label, width - PROMPT.length) : clean(label);
    const column = detail ? pad(fit(name, labelWidth), labelWidth) : name;
    const row = first + index === selected ? theme.accent(theme.strong(` ▸ ${column}`)) : `   ${column}`;
    return fit(detail ? `${row}  ${theme.muted(clean(detail))}` : row, width);
  });
}

/** The end of a path says most about it. */
function keepEnd(path: string, width: number): string {
  if (cellsOf(path) <= width) return path;
  let end = path;
  while (end !== '' && cellsOf(end) >= width) end = end.slice(characterAt(end, 0).length);
  return `…${end}`;
}
