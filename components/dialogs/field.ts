import { edit, editorOf } from '../editor/editor.ts';
import type { Key } from '../editor/key.ts';
import { fieldRow } from '../editor/layout.ts';
import { theme } from '../text/theme.ts';
import { fit } from '../text/wrap.ts';

/** One line that the user types into. */
export function field({ initial = '', secret = false, placeholder = '' } = {}) {
  let editor = editorOf(initial);
  return {
    text: () => editor.text,
    draw(columns: number): { row: string; column: number } {
      const { row, column } = fieldRow(editor, columns - 2, { masked: secret });
      return {
        row: `${theme.accent('›')} ${editor.text ? row : theme.muted(fit(placeholder, columns - 2))}`,
        column: column + 2,
      };
    },
    press(key: Key): boolean {
      const edited = edit(editor, key, { oneLine: true });
      editor = edited ?? editor;
      return edited !== undefined;
    },
  };
}

export type Field = ReturnType<typeof field>;
