import { markdownRows, markdownStream } from '../text/markdown.ts';
import { plainRows } from '../text/plain.ts';
import { theme } from '../text/theme.ts';
import { hang } from '../text/wrap.ts';

const FOLDED_ROWS = 3;
/** Folded thinking is read from its last stretches of this length, so that long thinking costs no more than short. */
const STRETCH = 2000;

const dimmed = (row: string) => theme.muted(theme.emphasis(row));

export function foldedThinking(text: string, columns: number): string[] {
  const start = Math.max(0, Math.floor(text.length / STRETCH) - 1) * STRETCH;
  const rows = plainRows(text.slice(start).trim(), columns - 2).filter((row) => row !== '');
  const kept = rows.slice(-FOLDED_ROWS);
  return hang(kept.map(dimmed), theme.muted(kept.length < rows.length ? '▸ ' : '┊ '), theme.muted('┊ '));
}

/** Lays out only the lines that are new since the last call. */
function thinkingStream() {
  let done = { columns: 0, text: '', rows: [] as string[] };
  return (thinking: string, columns: number): string[] => {
    const text = thinking.trim();
    const rowsOf = (lines: string) => plainRows(lines, columns - 2).map((row) => theme.muted('┊ ') + dimmed(row));
    if (done.columns !== columns || !text.startsWith(done.text)) done = { columns, text: '', rows: [] };
    const end = text.lastIndexOf('\n') + 1;
    if (end > done.text.length) {
      const rows = done.rows.concat(rowsOf(text.slice(done.text.length, end - 1)));
      done = { columns, text: text.slice(0, end), rows };
    }
    return text ? done.rows.concat(rowsOf(text.slice(end))) : [];
  };
}

export type ReplyLayout = ReturnType<typeof replyLayout>;

/** Lays a reply's text out as it streams in, and does not start again when it ends. */
export function replyLayout() {
  let stream: { columns: number; text: string; rowsOf: ReturnType<typeof markdownStream> } | undefined;
  return {
    thinking: thinkingStream(),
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
