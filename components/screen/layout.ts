import type { Size } from '../terminal/display.ts';

export type PaneName = 'chat' | 'tools';

/** The inside of a pane, where its rows go. */
export interface Area extends Size {
  x: number;
  y: number;
}

/** A pane that is not shown has no area. */
export type Layout = Partial<Record<PaneName, Area>>;

const SIDE_BY_SIDE_COLUMNS = 100;
/** In fewer rows, the focused pane stands alone. */
const STACKED_ROWS = { chat: 9, tools: 15 };
/** A border and a space at each side. */
export const FRAME_COLUMNS = 4;
export const FRAME_ROWS = 2;

const inside = (x: number, y: number, columns: number, rows: number): Area => ({
  x: x + FRAME_COLUMNS / 2,
  y: y + FRAME_ROWS / 2,
  columns: Math.max(1, columns - FRAME_COLUMNS),
  rows: rows - FRAME_ROWS,
});

interface Wishes {
  focus: PaneName;
  solo: boolean;
  isHeld: boolean;
  hasCalls: boolean;
}

/** Shares out the space above the input box. */
export function layoutOf({ columns, rows }: Size, { focus, solo, isHeld, hasCalls }: Wishes): Layout {
  if (rows <= FRAME_ROWS) return {};
  const whole = inside(0, 0, columns, rows);
  if (isHeld) return { tools: whole };
  if (solo) return { [focus]: { x: 0, y: 0, columns, rows } };
  if (columns >= SIDE_BY_SIDE_COLUMNS) {
    const left = Math.ceil(columns / 2);
    return { chat: inside(0, 0, left, rows), tools: inside(left, 0, columns - left, rows) };
  }
  if (rows < STACKED_ROWS[focus]) return { [focus]: whole };
  const toolRows = hasCalls ? Math.round(rows * (focus === 'tools' ? 0.65 : 0.42)) : FRAME_ROWS + 1;
  return { chat: inside(0, 0, columns, rows - toolRows), tools: inside(0, rows - toolRows, columns, toolRows) };
}
