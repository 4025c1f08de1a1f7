import unicode11 from '@xterm/addon-unicode11';
import xterm, { type IBufferCell, type IBufferLine } from '@xterm/headless';
import type { Size } from './pty.ts';

/** Rows that the terminal wrapped are joined again up to this length, so that the pane can wrap them its own way. */
const MAX_JOINED = 2000;

export interface Drawing {
  /** With colours. */
  lines: string[];
  plain: string[];
  cursor?: { row: number; column: number };
  fullScreen: boolean;
  /** Whether lines have scrolled out of reach. */
  overflowed: boolean;
}

/** Draws output as a terminal would. */
export class Emulator {
  private terminal: xterm.Terminal;
  private cursorShown = true;

  /** `reply` gets the answers to a program's questions, such as where the cursor is. */
  constructor(
    size: Size,
    private scrollback: number,
    reply?: (text: string) => void,
  ) {
    this.terminal = new xterm.Terminal({
      cols: size.columns,
      rows: size.rows,
      scrollback,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.terminal.loadAddon(new unicode11.Unicode11Addon());
    this.terminal.unicode.activeVersion = '11';
    if (reply) this.terminal.onData(reply);
    for (const final of ['h', 'l']) {
      this.terminal.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        if (modes.includes(25)) this.cursorShown = final === 'h';
        return false;
      });
    }
  }

  get fullScreen(): boolean {
    return this.terminal.buffer.active.type === 'alternate';
  }

  /** Whether the program expects arrow keys as `ESC O A` rather than `ESC [ A`. */
  get applicationKeys(): boolean {
    return this.terminal.modes.applicationCursorKeysMode;
  }

  /** `bareNewlines` says that the kernel no longer adds a CR to each LF. */
  write(raw: string, bareNewlines = false): Promise<void> {
    this.terminal.options.convertEol = bareNewlines;
    return new Promise((resolve) => this.terminal.write(raw, resolve));
  }

  resize({ columns, rows }: Size): void {
    this.terminal.resize(columns, rows);
  }

  draw(mask: (text: string) => string, part: 'all' | 'screen' = 'all'): Drawing {
    const { fullScreen } = this;
    const buffer = this.terminal.buffer.active;
    const cell = buffer.getNullCell();
    const cursorY = buffer.baseY + buffer.cursorY;
    const lines: string[] = [];
    const plain: string[] = [];
    const cursor = { row: 0, column: 0 };
    let offset = 0;
    for (let y = part === 'all' ? 0 : buffer.baseY; y < buffer.length; y++) {
      const row = buffer.getLine(y) as IBufferLine;
      const joins = row.isWrapped && !fullScreen && lines.length > 0 && offset < MAX_JOINED;
      offset = joins ? offset + this.terminal.cols : 0;
      const text = row.translateToString(true);
      lines.push((joins ? lines.pop() : '') + colour(row, cell));
      plain.push((joins ? plain.pop() : '') + text);
      if (y === cursorY) Object.assign(cursor, { row: lines.length - 1, column: offset + buffer.cursorX });
    }
    while (!fullScreen && lines.length > cursor.row + 1 && lines.at(-1) === '') lines.pop();
    // A colour may change in the middle of a secret, so a line that holds one loses its colours.
    const masked = plain.slice(0, lines.length).map(mask);
    return {
      lines: lines.map((line, index) => (masked[index] === plain[index] ? line : (masked[index] as string))),
      plain: masked,
      cursor: this.cursorShown ? cursor : undefined,
      fullScreen,
      overflowed: buffer.baseY >= this.scrollback,
    };
  }

  dispose(): void {
    this.terminal.dispose();
  }
}

function colour(row: IBufferLine, cell: IBufferCell): string {
  let line = '';
  let style = '';
  let blanks = 0;
  for (let x = 0; x < row.length; x++) {
    row.getCell(x, cell);
    if (cell.getWidth() === 0) continue;
    const next = cell.isAttributeDefault() ? '' : styleOf(cell);
    if (next !== style) {
      line += `${' '.repeat(blanks)}${style && '\x1b[0m'}${next && `\x1b[${next}m`}`;
      style = next;
      blanks = 0;
    }
    if (cell.getCode() === 0 && !style) blanks++;
    else {
      line += ' '.repeat(blanks) + (cell.getChars() || ' ');
      blanks = 0;
    }
  }
  return style ? `${line}\x1b[0m` : line;
}

function styleOf(cell: IBufferCell): string {
  return [
    cell.isBold() && 1,
    cell.isDim() && 2,
    cell.isItalic() && 3,
    cell.isUnderline() && 4,
    cell.isInverse() && 7,
    cell.isStrikethrough() && 9,
    !cell.isFgDefault() && colourCode(30, cell.getFgColor(), cell.isFgRGB()),
    !cell.isBgDefault() && colourCode(40, cell.getBgColor(), cell.isBgRGB()),
  ]
    .filter(Boolean)
    .join(';');
}

function colourCode(base: 30 | 40, value: number, rgb: boolean): string | number {
  if (rgb) return `${base + 8};2;${value >> 16};${(value >> 8) & 255};${value & 255}`;
  if (value < 8) return base + value;
  return value < 16 ? base + 52 + value : `${base + 8};5;${value}`;
}
