import { shownCalls, showsEnd } from '../panes/calls.ts';
import { chatBlocks } from '../panes/chat.ts';
import { planRows } from '../panes/plan.ts';
import { type Anchor, type Blocks, scrolled, viewportOf } from '../panes/scroll.ts';
import { toolBlocks } from '../panes/tools.ts';
import type { Size } from '../terminal/display.ts';
import type { PaneName } from './layout.ts';
import type { Screen, ScreenState } from './state.ts';

/** What a pane of this size scrolls through, and how many rows of it show. */
export function contentOf(state: ScreenState, pane: PaneName, size: Size): { blocks: Blocks; height: number } {
  if (pane === 'tools') return { blocks: toolBlocks(state, size), height: size.rows };
  return { blocks: chatBlocks(state, size.columns), height: size.rows - planRows(state, size).length };
}

export function setTop(screen: Screen, pane: PaneName, top: Anchor | undefined): void {
  screen.setState(({ tops }) => ({ tops: { ...tops, [pane]: top } }));
}

/** Opens the latest, the running and the picked calls in full, as they are now. What is in view stays in view. */
function openCalls(screen: Screen, size: Size): void {
  const state = screen.getState();
  const { conversation, picked, tops } = state;
  const calls = shownCalls(conversation);
  const ids = [calls.at(calls.count - 1)?.id, picked, ...Object.keys(conversation.running)];
  const before = toolBlocks(state, size);
  const views = ids.flatMap((id) => {
    const index = calls.indexOf(id);
    const call = calls.at(index);
    return call?.view && before.rows(index).length > 1 ? [[call.id, call.view] as const] : [];
  });
  const opened = new Map([...views, ...state.opened]);
  const [top] = viewportOf(before, tops.tools, size.rows).rows;
  screen.setState({ opened });
  const call = top && calls.at(top.block);
  if (!top || !call) return;
  // Output grows at its start when it is opened, and anything else at its end.
  const growth = toolBlocks(screen.getState(), size).rows(top.block).length - before.rows(top.block).length;
  setTop(screen, 'tools', { block: top.block, row: top.row + (showsEnd(call) ? growth : 0) });
}

export function scroll(screen: Screen, pane: PaneName, rows: number): void {
  const size = screen.layout[pane];
  if (!size) return;
  if (pane === 'tools') openCalls(screen, size);
  const state = screen.getState();
  const { blocks, height } = contentOf(state, pane, size);
  const top = scrolled(blocks, state.tops[pane], height, rows);
  setTop(screen, pane, top);
  // At the end, output moves again. A diff stays open, for it would fold back to its start.
  if (pane === 'tools' && !top) {
    const calls = shownCalls(state.conversation);
    const isStill = (id: string) => {
      const call = calls.at(calls.indexOf(id));
      return !showsEnd(call) && call?.status !== 'running';
    };
    screen.setState({ opened: new Map([...state.opened].filter(([id]) => isStill(id))) });
  }
}

export function scrollPage(screen: Screen, direction: 1 | -1): void {
  const state = screen.getState();
  const size = screen.layout[state.focus];
  if (size) scroll(screen, state.focus, direction * Math.max(1, contentOf(state, state.focus, size).height - 2));
}

/** Shows a call in full in the tool pane. */
export function pick(screen: Screen, callId: string | undefined): void {
  const { conversation, tops } = screen.getState();
  const block = shownCalls(conversation).indexOf(callId);
  if (block < 0) return;
  screen.setState({ focus: 'tools', picked: callId, opened: new Map(), tops: { ...tops, tools: { block, row: 0 } } });
}

/** The first press picks the latest call, and going down past it follows the calls again. */
export function pickNeighbour(screen: Screen, step: 1 | -1): void {
  const { conversation, picked } = screen.getState();
  const calls = shownCalls(conversation);
  const index = calls.indexOf(picked) < 0 ? calls.count : calls.indexOf(picked);
  if (index + step >= calls.count) followEnd(screen, 'tools');
  else pick(screen, calls.at(index + step)?.id);
}

export function followEnd(screen: Screen, pane: PaneName): void {
  setTop(screen, pane, undefined);
  if (pane === 'tools') screen.setState({ picked: undefined, opened: new Map() });
}

export function followBoth(screen: Screen): void {
  screen.setState({ focus: 'chat', tops: {}, picked: undefined, opened: new Map() });
}
