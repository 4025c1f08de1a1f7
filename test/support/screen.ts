import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';

/** A palette index from 0 to 255, "#rrggbb", or undefined for the terminal's own colour. */
export type Colour = number | string | undefined;

export interface Cell {
  /** Empty for the second half of a wide character, which has width 0. */
  text: string;
  width: number;
  foreground: Colour;
  background: Colour;
  bold: boolean;
  dim: boolean;
  italic: boolean;
  underline: boolean;
  strikethrough: boolean;
  inverse: boolean;
}

const colour = (value: number, isDefault: boolean, isRgb: boolean): Colour =>
  isDefault ? undefined : isRgb ? `#${value.toString(16).padStart(6, '0')}` : value;

/** An emulated screen. Rows and columns count from 0. */
export class Screen {
  readonly emulator: xterm.Terminal;
  title = '';
  #cursorVisible = true;

  constructor(columns: number, rows: number) {
    this.emulator = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
    this.emulator.loadAddon(new Unicode11Addon());
    this.emulator.unicode.activeVersion = '11';
    this.emulator.onTitleChange((title) => (this.title = title));
    // The emulator does not say whether its cursor is shown.
    for (const final of 'hl') {
      this.emulator.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        if (modes.includes(25)) this.#cursorVisible = final === 'h';
        return false;
      });
    }
  }

  draw(output: string): Promise<void> {
    return new Promise((resolve) => this.emulator.write(output, resolve));
  }

  get isAlternate() {
    return this.emulator.buffer.active.type === 'alternate';
  }

  get cursor() {
    const { cursorX, cursorY } = this.emulator.buffer.active;
    return { column: cursorX, row: cursorY, visible: this.#cursorVisible };
  }

  lines(): string[] {
    return this.#visibleLines().map((line) => line.translateToString(false, 0, this.emulator.cols).trimEnd());
  }

  text(): string {
    return this.lines().join('\n').trimEnd();
  }

  /** By row, then column. */
  cells(): Cell[][] {
    return this.#visibleLines().map((line) =>
      Array.from({ length: this.emulator.cols }, (_, column) => {
        const cell = line.getCell(column) as xterm.IBufferCell;
        return {
          text: cell.getChars() || ' '.repeat(cell.getWidth()),
          width: cell.getWidth(),
          foreground: colour(cell.getFgColor(), cell.isFgDefault(), cell.isFgRGB()),
          background: colour(cell.getBgColor(), cell.isBgDefault(), cell.isBgRGB()),
          bold: !!cell.isBold(),
          dim: !!cell.isDim(),
          italic: !!cell.isItalic(),
          underline: !!cell.isUnderline(),
          strikethrough: !!cell.isStrikethrough(),
          inverse: !!cell.isInverse(),
        };
      }),
    );
  }

  #visibleLines() {
    const buffer = this.emulator.buffer.active;
    return Array.from(
      { length: this.emulator.rows },
      (_, row) => buffer.getLine(buffer.baseY + row) as xterm.IBufferLine,
    );
  }
}
