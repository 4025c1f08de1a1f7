import { shownCalls } from '../panes/calls.ts';
import { chatBlocks } from '../panes/chat.ts';
import { viewportOf } from '../panes/scroll.ts';
import type { Mouse } from '../terminal/input.ts';
import type { PaneName } from './layout.ts';
import { contentOf, followEnd, pick, scroll, setTop } from './moving.ts';
import { hint, type Screen } from './state.ts';

const WHEEL_ROWS = 3;
/** A hand that clicks may move this far. */
const SLIP_COLUMNS = 2;

function paneAt({ layout }: Screen, { x, y }: Mouse): PaneName | undefined {
  return (['tools', 'chat'] as const).find((pane) => {
    const area = layout[pane];
    return area && x >= area.x - 2 && y >= area.y - 1 && y <= area.y + area.rows;
  });
}

function click(screen: Screen, pane: PaneName, y: number): void {
  const state = screen.getState();
  const area = screen.layout[pane];
  if (!area) return;
  const { blocks, height } = contentOf(state, pane, area);
  const { rows } = viewportOf(blocks, state.tops[pane], height);
  const row = rows[y - area.y];
  screen.setState({ focus: pane });
  if (!row) return;
  if (pane === 'tools') {
    const id = shownCalls(state.conversation).at(row.block)?.id;
    if (id !== state.picked) pick(screen, id);
    else if (row.row === 0) followEnd(screen, pane);
    return;
  }
  const piece = chatBlocks(state, area.columns).pieceAt(row.block, row.row);
  if (piece?.isThinking) {
    screen.setState({ showsThinking: !state.showsThinking });
    setTop(screen, pane, { block: row.block, row: 0 });
  } else pick(screen, piece?.callId);
}

export function mouseRouter(screen: Screen): (mouse: Mouse) => void {
  let pressed: Mouse | undefined;
  return (mouse) => {
    const pane = paneAt(screen, mouse);
    const { dialogs, focus } = screen.getState();
    if (mouse.action === 'press') pressed = mouse;
    else if (mouse.action === 'release') {
      const wasDragged = pressed && (pressed.y !== mouse.y || Math.abs(pressed.x - mouse.x) > SLIP_COLUMNS);
      if (wasDragged) hint(screen, 'To select text, press Ctrl+O first');
      else if (pane) click(screen, pane, mouse.y);
    } else {
      const rows = mouse.action === 'wheel-up' ? -WHEEL_ROWS : WHEEL_ROWS;
      if (pane || !dialogs[0]) return scroll(screen, pane ?? focus, rows);
      dialogs[0].scroll(rows);
      screen.setState({});
    }
  };
}
