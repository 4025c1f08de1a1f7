import type { Command } from '../../src/core/command.ts';
import { label } from '../panes/calls.ts';
import { theme } from '../text/theme.ts';
import { fit, pad, width, wrap } from '../text/wrap.ts';

type Pair = [name: string, meaning: string];

const KEYS: Pair[] = [
  ['Enter', 'send, or steer a turn'],
  ['Ctrl+J', 'new line (Shift+Enter)'],
  ['Ctrl+C', 'stop; clear; twice: quit'],
  ['Esc', 'close, else stop'],
  ['Ctrl+T', 'type into the command'],
  ['Shift+Tab', 'next mode'],
  ['Tab', 'complete; other pane'],
  ['↑ ↓', 'history; pick a call'],
  ['PgUp PgDn', 'scroll'],
  ['Ctrl+O', 'one pane, to select text'],
  ['Ctrl+F', 'search the transcript'],
  ['Ctrl+R', 'search what you sent'],
  ['Ctrl+G', 'edit in $EDITOR'],
  ['Alt+T', 'unfold thinking'],
  ['@path', 'attach a file'],
  ['!command', 'run it yourself'],
];

const KEY_COLUMNS = 37;
const COMMAND_COLUMNS = 56;

/** Lays the pairs out in as many columns of at least `least` cells as fit. */
function table(pairs: Pair[], columns: number, least: number): string[] {
  const across = Math.max(1, Math.floor(columns / least));
  const cellWidth = Math.floor(columns / across);
  const nameWidth = Math.min(cellWidth >> 1, Math.max(...pairs.map(([name]) => width(name))));
  const cells = pairs.map(([name, meaning]) => `${theme.accent(pad(name, nameWidth))}  ${meaning}`);
  const down = Math.ceil(cells.length / across);
  return cells.slice(0, down).map((_, row) =>
    cells
      .filter((_, index) => index % down === row)
      .map((cell) => pad(fit(cell, cellWidth - 2), cellWidth))
      .join('')
      .trimEnd(),
  );
}

/** Where the commands' descriptions would not fit the screen, their names stand alone. */
export function helpRows(commands: Command[], columns: number, rows: number): string[] {
  const keys = [...table(KEYS, columns, KEY_COLUMNS), ''];
  const pairs = commands.map(({ name, description }): Pair => [label(`/${name}`), label(description)]);
  const described = [columns, COMMAND_COLUMNS].map((least) => table(pairs, columns, least));
  const names = wrap(
    `${theme.accent(pairs.map(([name]) => name).join(' '))}\n${theme.muted('Type / to see what each does.')}`,
    columns,
  );
  return [...keys, ...(described.find((each) => keys.length + each.length <= rows) ?? names)];
}
