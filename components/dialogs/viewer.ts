import { chord } from '../editor/key.ts';
import { type Dialog, pager } from './dialog.ts';

export function viewerDialog(
  title: string,
  layOut: (columns: number, rows: number) => string[],
  done: (nothing: undefined) => void,
): Dialog {
  const pages = pager(layOut);
  const dismiss = () => done(undefined);
  return {
    draw: (size) => ({
      title,
      rows: pages.draw(size),
      footer: [pages.rest(), 'Esc closes'].filter(Boolean).join(' · '),
    }),
    press(key) {
      const pressed = key.kind === 'text' ? key.text : chord(key);
      if (pressed === 'enter' || pressed === 'q') dismiss();
      else if (pressed === 'home') pages.scroll(Number.NEGATIVE_INFINITY);
      else if (pressed === 'end') pages.scroll(Number.POSITIVE_INFINITY);
      else return pages.press(pressed === ' ' ? 'pagedown' : chord(key));
      return true;
    },
    scroll: pages.scroll,
    dismiss,
  };
}
