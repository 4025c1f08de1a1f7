import { markdownRows, markdownStream } from '../text/markdown.ts';
import { plainRows } from '../text/plain.ts';
import { theme } from '../text/theme.ts';
import { hang } from '../text/wrap.ts';

const FOLDED_ROWS = 3;
/** Folded thinking is read from its last stretches of this length, so that long thinking costs no more than short. */
const STRETCH = 2000;

export function thinkingRows(text: string, columns: number, unfolded: boolean): string[] {
  const start = unfolded ? 0 : Math.max(0, Math.floor(text.length / STRETCH) - 1) * STRETCH;
  const shown = text.slice(start).trim();
  if (!shown) return [];
  const rows = plainRows(shown, columns - 2).filter((row) => unfolded || row !== '');
  const kept = unfolded ? rows : rows.slice(-FOLDED_ROWS);
  const styled = kept.map((row) => theme.muted(theme.emphasis(row)));
  return hang(styled, theme.muted(kept.length < rows.length ? '▸ ' : '┊ '), theme.muted('┊ '));
}

export type ReplyLayout = ReturnType<typeof replyLayout>;

/** Lays a reply's text out as it streams in, and does not start again when it ends. */
export function replyLayout() {
  let stream: { columns: number; text: string; rowsOf: ReturnType<typeof markdownStream> } | undefined;
  return {
    growing(text: string, columns: number): string[] {
      stream = { columns, text, rowsOf: stream?.columns === columns ? stream.rowsOf : markdownStream(columns) };
      return stream.rowsOf(text);
    },
    finished(text: string, columns: number): string[] {
      if (stream?.columns !== columns || !text.startsWith(stream.text)) return markdownRows(text, columns);
      const { rowsOf } = stream;
      stream = undefined;
      return rowsOf(text, true);
    },
  };
}
