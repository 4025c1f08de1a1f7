import type { Entry } from '../../src/core/entry.ts';
import { textOf } from '../../src/core/message.ts';
import type { View } from '../../src/core/view.ts';
import { type Editor, edit, editorOf } from '../editor/editor.ts';
import { chord, type Key } from '../editor/key.ts';
import { shownCalls, titleOf } from '../panes/calls.ts';
import { unstyled } from '../text/styles.ts';
import { contentOf, pick, setTop } from './moving.ts';
import type { Screen, ScreenState } from './state.ts';

interface Hit {
  /** The entry's place in the history. */
  entry: number;
  /** Which of the entry's hits this is. */
  nth: number;
  /** Set when the hit is in a call's output. */
  callId?: string;
}

export interface Search {
  query: Editor;
  /** Newest first. */
  hits: Hit[];
  current: number;
}

/** One letter matches a long conversation a million times, and nobody steps through those. */
export const MOST_HITS = 1000;

function textInView(view: View): string {
  if (view.kind === 'terminal') return unstyled(view.lines.join('\n'));
  if (view.kind === 'diff') return view.files.flatMap((file) => file.hunks.flatMap((hunk) => hunk.lines)).join('\n');
  return view.kind === 'plan' ? view.items.map((item) => item.text).join('\n') : view.text;
}

function searchable(entry: Entry | undefined, showsThinking: boolean): { text: string; callId?: string } {
  if (entry?.type !== 'message') return { text: entry?.type === 'notice' ? entry.text : '' };
  const { message } = entry;
  if (message.role === 'result') return { text: textInView(message.view), callId: message.callId };
  if (message.role === 'user') {
    const { ran, typed = '' } = message;
    return ran ? { text: `${ran.command}\n${textInView(ran.view)}`, callId: ran.id } : { text: typed };
  }
  const texts = message.parts.map((part) => {
    if (part.type === 'call') return titleOf(part);
    return part.type === 'thinking' && showsThinking ? part.text : textOf([part]);
  });
  return { text: texts.join('\n') };
}

export const patternOf = (query: string): RegExp => new RegExp(RegExp.escape(query), 'gi');

function hitsOf({ conversation: { history }, showsThinking }: ScreenState, query: string): Hit[] {
  const hits: Hit[] = [];
  const pattern = patternOf(query);
  for (let entry = history.length - 1; query && entry >= 0 && hits.length < MOST_HITS; entry--) {
    const { text, callId } = searchable(history[entry], showsThinking);
    const count = text.match(pattern)?.length ?? 0;
    for (let nth = count - 1; nth >= 0 && hits.length < MOST_HITS; nth--) hits.push({ entry, nth, callId });
  }
  return hits;
}

/** Scrolls the current hit to a third of the way down its pane. */
function revealHit(screen: Screen): void {
  const { search } = screen.getState();
  const hit = search?.hits[search.current];
  if (!hit) return;
  const pane = hit.callId ? 'tools' : 'chat';
  if (hit.callId) pick(screen, hit.callId);
  else screen.setState({ focus: 'chat' });
  const state = screen.getState();
  const size = screen.layout[pane] ?? screen.layout.chat ?? screen.layout.tools;
  if (!size) return;
  const { blocks, height } = contentOf(state, pane, size);
  const block = hit.callId ? shownCalls(state.conversation).indexOf(hit.callId) : hit.entry;
  const pattern = patternOf(search.query.text);
  const rows = blocks.rows(block).flatMap(
    (text, row) =>
      unstyled(text)
        .match(pattern)
        ?.map(() => row) ?? [],
  );
  // A hit that wraps, or lies in Markdown's own marks, is on no row.
  const row = rows[hit.nth] ?? rows.at(-1) ?? 0;
  setTop(screen, pane, { block, row: row - Math.floor(height / 3) });
}

export function openSearch(screen: Screen): void {
  screen.setState({ search: { query: editorOf(), hits: [], current: 0 } });
}

const STEPS: Record<string, number> = { enter: 1, up: 1, 'ctrl+f': 1, down: -1, 'shift+enter': -1 };

export function pressInSearch(screen: Screen, search: Search, key: Key): boolean {
  const step = STEPS[chord(key)];
  const query = step ? search.query : edit(search.query, key, { oneLine: true });
  if (!query) return false;
  if (query.text !== search.query.text) {
    screen.setState({ search: { query, hits: hitsOf(screen.getState(), query.text), current: 0 } });
  } else {
    const count = search.hits.length || 1;
    screen.setState({ search: { ...search, query, current: (search.current + (step ?? 0) + count) % count } });
  }
  revealHit(screen);
  return true;
}
