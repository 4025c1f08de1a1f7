import { chord } from '../editor/key.ts';
import { type Dialog, headed } from './dialog.ts';
import { field } from './field.ts';

export function promptDialog(
  title: string,
  options: { secret?: boolean; initial?: string },
  done: (text: string | undefined) => void,
): Dialog {
  const input = field(options);
  return {
    draw(size) {
      const { row, column } = input.draw(size.columns);
      const heading = headed(title, size.columns);
      const rows = [...heading.rows.slice(0, size.rows - 1), row];
      return {
        title: heading.title,
        rows,
        footer: 'Enter accepts · Esc cancels',
        caret: { column, row: rows.length - 1 },
      };
    },
    press(key) {
      if (chord(key) !== 'enter') return input.press(key);
      done(input.text());
      return true;
    },
    scroll() {},
    dismiss: () => done(undefined),
  };
}
