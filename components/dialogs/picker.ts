import type { Item } from '../../src/core/command.ts';
import { chord, type Key } from '../editor/key.ts';
import { label } from '../panes/calls.ts';
import { plainRows } from '../text/plain.ts';
import { theme } from '../text/theme.ts';
import { fit, pad, width } from '../text/wrap.ts';
import { type Dialog, headed } from './dialog.ts';
import { field } from './field.ts';

interface Picker<T> {
  title: string;
  detail?: string;
  items: (Item<T> & { checked?: boolean })[];
  /** Space marks any number of items. */
  many?: boolean;
}

const MOST_ROWS = 12;

/** The items that hold every word, in their own order, which is often that of time. */
function matching<T extends Item<unknown>>(items: T[], query: string): T[] {
  const words = query.toLowerCase().split(/\s+/);
  return items.filter(({ label, detail = '' }) =>
    words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)),
  );
}

/** The details stand in a column, and take half the width at most. */
function itemTexts(items: Item<unknown>[], columns: number): string[] {
  const widest = (texts: string[]) => Math.max(0, ...texts.map(width));
  const labels = items.map((item) => label(item.label));
  const details = items.map((item) => label(item.detail ?? ''));
  const room = widest(details) === 0 ? columns : Math.max(columns >> 1, columns - widest(details) - 2);
  const left = Math.min(widest(labels), room);
  return labels.map((text, index) => `${pad(fit(text, left), left)}  ${theme.muted(details[index] ?? '')}`.trimEnd());
}

export function pickerDialog<T>(
  { title, detail, items, many }: Picker<T>,
  done: (values: T[] | undefined) => void,
): Dialog {
  const query = field({ placeholder: 'type to search' });
  const checked = new Set(items.filter((item) => item.checked));
  let shown = items;
  let current = 0;
  let top = 0;
  let page = 1;

  const scroll = (rows: number) => {
    current = Math.max(0, Math.min(current + rows, shown.length - 1));
  };

  function search(key: Key): boolean {
    const before = query.text();
    const used = query.press(key);
    if (query.text() !== before) [shown, current] = [matching(items, query.text()), 0];
    return used;
  }

  function itemRows(columns: number): string[] {
    top = Math.max(0, current - page + 1, Math.min(top, current, shown.length - page));
    const visible = shown.slice(top, top + page);
    const texts = itemTexts(visible, columns - (many ? 4 : 2));
    return visible.map((item, index) => {
      const row = (many ? `${checked.has(item) ? '☑' : '☐'} ` : '') + texts[index];
      return fit(top + index === current ? theme.accent(`▸ ${theme.strong(row)}`) : `  ${row}`, columns);
    });
  }

  return {
    draw({ columns, rows: height }) {
      const heading = headed(title, columns);
      const notes = [...heading.rows, ...(detail ? plainRows(detail, columns) : [])];
      const above = notes.slice(0, Math.max(0, height - 1 - Math.min(items.length, 3)));
      const { row, column } = query.draw(columns);
      // The height does not follow the search, so that the field stays where it is.
      page = Math.max(1, Math.min(items.length, MOST_ROWS, height - above.length - 1));
      const list =
        shown.length > 0 ? itemRows(columns) : [theme.muted(items.length > 0 ? '  no match' : '  nothing here')];
      const place = shown.length > page ? `${current + 1} of ${shown.length} · ` : '';
      return {
        title: heading.title,
        rows: [...above, row, ...list, ...Array<string>(page - list.length).fill('')].slice(0, height),
        footer: `${place}${many ? 'Space marks · Enter accepts' : '↑↓ · Enter picks'} · Esc cancels`,
        caret: { column, row: above.length },
      };
    },
    press(key) {
      const item = shown[current];
      const step = { up: -1, 'ctrl+p': -1, down: 1, 'ctrl+n': 1, pageup: -page, pagedown: page }[chord(key)];
      if (step) scroll(step);
      else if (many && key.kind === 'text' && key.text === ' ') {
        if (item && !checked.delete(item)) checked.add(item);
      } else if (chord(key) !== 'enter') return search(key);
      else if (many) done(items.filter((each) => checked.has(each)).map((each) => each.value));
      else if (item) done([item.value]);
      return true;
    },
    scroll: (rows) => scroll(Math.sign(rows)),
    dismiss: () => done(undefined),
  };
}
