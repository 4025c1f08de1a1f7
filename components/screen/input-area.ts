import { fieldRow } from '../editor/layout.ts';
import { label } from '../panes/calls.ts';
import type { Size } from '../terminal/display.ts';
import { theme } from '../text/theme.ts';
import { fit, pad, width } from '../text/wrap.ts';
import { waitingFor } from './hold.ts';
import { MOST_HITS, type Search } from './search.ts';
import { isWorking, type ScreenState } from './state.ts';

/** What lies between the panes or a dialog, and the status bar. */
interface InputArea {
  rows: string[];
  /** The column of the caret in the last row. */
  caret?: number;
  /** Whether the draft follows the rows. */
  hasDraft: boolean;
}

const SEARCH_PROMPT = ' find › ';
const ROWS_PER_QUEUED_MESSAGE = 8;

function searchArea({ query, hits, current }: Search, columns: number): InputArea {
  const count = `${current + 1} of ${hits.length}${hits.length === MOST_HITS ? '+' : ''}`;
  const place = hits.length > 0 ? count : query.text && 'no match';
  const note = ` ${[place, columns >= 70 && '↑ older · ↓ newer · Esc closes'].filter(Boolean).join(' · ')} `;
  const room = columns - SEARCH_PROMPT.length - width(note);
  const { row, column } = fieldRow(query, room);
  const rows = [theme.accent(SEARCH_PROMPT) + pad(row, room) + theme.muted(note)];
  return { rows, caret: SEARCH_PROMPT.length + column, hasDraft: false };
}

function queueRows(queue: readonly string[], { columns, rows }: Size): string[] {
  const shown = queue.slice(-Math.max(1, Math.floor(rows / ROWS_PER_QUEUED_MESSAGE)));
  const hidden = queue.length - shown.length;
  return shown.map((text, index) => {
    const tag = index === 0 && hidden > 0 ? `queued (+${hidden})` : 'queued';
    return fit(` ${theme.accent(tag)} ${theme.muted(label(text))}`, columns);
  });
}

export function inputArea({ held, dialogs: [dialog], search, conversation }: ScreenState, size: Size): InputArea {
  if (held !== undefined || (dialog && !dialog.awaitsLetter?.())) return { rows: [], hasDraft: false };
  if (search) return searchArea(search, size.columns);
  const rows = queueRows(conversation.queue, size);
  if (dialog || waitingFor(conversation) !== 'password') return { rows, hasDraft: true };
  const notice = ` ${theme.strong('Ctrl+T')} to type the password. The model never sees it.`;
  return { rows: [...rows, theme.warning(fit(notice, size.columns))], hasDraft: false };
}

export function placeholderOf({ dialogs, conversation }: ScreenState): string {
  if (dialogs.length > 0) return 'press a letter to answer';
  if (waitingFor(conversation)) return 'Ctrl+T to answer the command';
  return isWorking(conversation) ? 'type to steer, Enter to send' : 'ask anything · / commands · @ files · ! shell';
}
