import type { Entry, NoticeLevel } from '../../src/core/entry.ts';
import type { Part } from '../../src/core/message.ts';
import type { ScreenState } from '../screen/state.ts';
import { plainRows } from '../text/plain.ts';
import { type Style, theme } from '../text/theme.ts';
import { fit, hang } from '../text/wrap.ts';
import { rowCache } from './cache.ts';
import { MARKS, shownCalls, streamingId, titleOf } from './calls.ts';
import { foldedThinking } from './reply.ts';
import { type Blocks, blocksOf } from './scroll.ts';

/** A paragraph of the chat. */
export interface Piece {
  rows: string[];
  callId?: string;
  isThinking?: boolean;
}

export interface ChatBlocks extends Blocks {
  /** What a click on this row lands on. */
  pieceAt(block: number, row: number): Piece | undefined;
}

const NOTICES: Record<NoticeLevel, [mark: string, style: Style]> = {
  info: ['·', theme.muted],
  warning: ['!', theme.warning],
  error: ['✗', theme.error],
};

const marked = (mark: string, text: string, style: Style, columns: number) =>
  hang(
    plainRows(text, columns - 2).map((row) => style(row)),
    `${mark} `,
  );

function noteRows(level: NoticeLevel, text: string, columns: number): string[] {
  const [mark, style] = NOTICES[level];
  return marked(style(mark), text, style, columns);
}

const cached = rowCache();

/** One block for each entry of the history, and a last one for what is still arriving. */
export function chatBlocks(state: ScreenState, columns: number): ChatBlocks {
  const { history, reply } = state.conversation;
  const calls = shownCalls(state.conversation);

  function callPiece(callId: string): Piece {
    const call = calls.at(calls.indexOf(callId));
    if (!call) return { callId, rows: [] };
    const layOut = () => [`${MARKS[call.status]} ${theme.muted(fit(titleOf(call), columns - 2))}`];
    return { callId, rows: cached(call.input, `${columns} ${call.name} ${call.status}`, layOut) };
  }

  function thinkingPiece(part: { text: string }): Piece {
    const layOut = () => (state.showsThinking ? state.replies.thinking : foldedThinking)(part.text, columns);
    return { isThinking: true, rows: cached(part, `${columns} ${state.showsThinking}`, layOut) };
  }

  function partPiece(part: Part): Piece {
    if (part.type === 'call') return callPiece(part.id);
    if (part.type === 'thinking') return thinkingPiece(part);
    return {
      rows: part.type === 'text' ? cached(part, columns, () => state.replies.finished(part.text, columns)) : [],
    };
  }

  function entryPieces(entry: Entry): Piece[] {
    const only = (layOut: () => string[]) => [{ rows: cached(entry, columns, layOut) }];
    if (entry.type === 'notice') return only(() => noteRows(entry.level, entry.text, columns));
    if (entry.type === 'compaction') {
      const what = entry.summary ? 'summarised the earlier messages' : 'dropped old tool output';
      return only(() => noteRows('info', `Compacted: ${what}. You can still scroll through it all.`, columns));
    }
    if (entry.type !== 'message' || entry.message.role === 'result') return [];
    if (entry.message.role === 'assistant') return entry.message.parts.map(partPiece);
    const { typed, ran } = entry.message;
    if (ran) return [callPiece(ran.id)];
    return typed === undefined ? [] : only(() => marked(theme.accent('›'), typed, theme.strong, columns));
  }

  function arrivingPieces(): Piece[] {
    const own = calls.unsaved.filter((call) => call.status === 'running').map((call) => callPiece(call.id));
    const parts = reply.map((part, index): Piece => {
      if (part.type === 'call') return callPiece(streamingId(index));
      const isGrowing = part.type === 'text' && index === reply.length - 1;
      return isGrowing ? { rows: state.replies.growing(part.text, columns) } : partPiece(part);
    });
    return [...own, ...parts];
  }

  function visiblePieces(block: number): Piece[] {
    const entry = history[block];
    return (entry ? entryPieces(entry) : arrivingPieces()).filter((piece) => piece.rows.length > 0);
  }

  function pieceBefore(block: number): Piece | undefined {
    for (let index = block - 1; index >= 0; index--) {
      const entry = history[index];
      // A result follows its call, so the reply that made the call need not be laid out.
      if (entry?.type === 'message' && entry.message.role === 'result') return callPiece(entry.message.callId);
      const piece = visiblePieces(index).at(-1);
      if (piece) return piece;
    }
    return undefined;
  }

  /** A blank row parts the pieces, except that calls stand together. */
  function spacedPieces(block: number): Piece[] {
    return visiblePieces(block).flatMap((piece, index, pieces) => {
      const before = pieces[index - 1] ?? pieceBefore(block);
      return !before || (before.callId && piece.callId) ? [piece] : [{ rows: [''] }, piece];
    });
  }

  const rowsOf = (block: number) => ([] as string[]).concat(...spacedPieces(block).map((piece) => piece.rows));
  return {
    ...blocksOf(history.length + 1, rowsOf),
    pieceAt(block, row) {
      let end = 0;
      return spacedPieces(block).find((piece) => {
        end += piece.rows.length;
        return row < end;
      });
    },
  };
}
