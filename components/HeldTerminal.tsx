import { useLayoutEffect } from 'react';
import type { TerminalView } from '../src/core/view.ts';
import { Caret } from './Composer.tsx';
import { Frame } from './Frame.tsx';
import type { PaneProps } from './Pane.tsx';
import { titleOf } from './panes/calls.ts';
import { heldTerminal } from './screen/hold.ts';
import type { Size } from './terminal/display.ts';
import { theme } from './text/theme.ts';
import { viewRows } from './text/view.ts';

/** The last rows of a terminal, and the cursor's cell among them. A line is as many rows as it wraps into. */
function screenOf({ lines, live }: Pick<TerminalView, 'lines' | 'live'>, { columns, rows: height }: Size) {
  const cursor = live?.cursor;
  const count = Math.max(lines.length, (cursor?.row ?? 0) + 1);
  const rows: string[] = [];
  let caret: { x: number; y: number } | undefined;
  for (let index = Math.max(0, count - height); index < count; index++) {
    if (index === cursor?.row) {
      caret = { x: cursor.column % columns, y: rows.length + Math.floor(cursor.column / columns) };
    }
    rows.push(...viewRows({ kind: 'terminal', lines: [lines[index] ?? ''], live }, columns));
  }
  const top = Math.max(0, Math.max(rows.length, (caret?.y ?? 0) + 1) - height);
  return { rows: rows.slice(top), caret: caret && caret.y >= top ? { ...caret, y: caret.y - top } : undefined };
}

/** The command that has the keyboard. Its terminal takes the size of this pane. */
export function HeldTerminal({ state, area }: PaneProps) {
  const { agent, held } = state;
  const { columns, rows: height } = area;
  useLayoutEffect(() => {
    if (held !== undefined) agent.terminals.hold(held, { columns, rows: height });
  }, [agent, held, columns, height]);

  const terminal = heldTerminal(state);
  if (!terminal) return null;
  const { rows, caret } = screenOf(terminal, area);
  const title = theme.strong(terminal.call ? titleOf(terminal.call) : '');
  return (
    <>
      <Frame size={area} rows={rows} title={title} tint={theme.warning} />
      {caret && <Caret x={area.x + caret.x} y={area.y + caret.y} />}
    </>
  );
}
