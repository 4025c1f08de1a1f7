/** A pane's content. Only the blocks in view are asked for their rows, so length costs nothing. */
export interface Blocks {
  count: number;
  rows(block: number): readonly string[];
}

/** Lays each block out once at most. */
export function blocksOf(count: number, layOut: (block: number) => string[]): Blocks {
  const laidOut = new Map<number, string[]>();
  return { count, rows: (block) => laidOut.getOrInsertComputed(block, layOut) };
}

/** The place of one row. */
export interface Anchor {
  block: number;
  row: number;
}

export interface Viewport {
  rows: (Anchor & { text: string })[];
  /** Whether the last row of all is in view. */
  atEnd: boolean;
}

/** The place `distance` rows further down, or up if negative. It stops at the start, and just past the end. */
function move(blocks: Blocks, from: Anchor, distance: number): Anchor {
  let block = Math.min(from.block, blocks.count);
  let row = from.row + distance;
  while (row < 0 && block > 0) row += blocks.rows(--block).length;
  while (block < blocks.count && row >= blocks.rows(block).length) row -= blocks.rows(block++).length;
  return { block, row: block < blocks.count ? Math.max(0, row) : 0 };
}

function rowsFrom(blocks: Blocks, top: Anchor, limit: number): Viewport['rows'] {
  const rows: Viewport['rows'] = [];
  for (let { block, row } = top; block < blocks.count && rows.length < limit; block++, row = 0) {
    for (const text of blocks.rows(block).slice(row, row + limit - rows.length)) rows.push({ block, row: row++, text });
  }
  return rows;
}

/** The rows from `top` down. With no `top`, or too few rows below it, the last rows. */
export function viewportOf(blocks: Blocks, top: Anchor | undefined, height: number): Viewport {
  const rows = top ? rowsFrom(blocks, move(blocks, top, 0), height + 1) : [];
  if (rows.length > height) return { rows: rows.slice(0, height), atEnd: false };
  return { rows: rowsFrom(blocks, move(blocks, { block: blocks.count, row: 0 }, -height), height), atEnd: true };
}

/** The top after scrolling. Undefined at the end, where a pane follows whatever arrives. */
export function scrolled(blocks: Blocks, top: Anchor | undefined, height: number, by: number): Anchor | undefined {
  const [first] = viewportOf(blocks, top, height).rows;
  const next = first && move(blocks, first, by);
  return viewportOf(blocks, next, height).atEnd ? undefined : next;
}
