import { hasColour } from './theme.ts';

/** An SGR escape code. Splitting on it gives text and parameters in turn. */
export const SGR = /\x1b\[([\d;:]*)m/g;

/** One parameter, or the several that make up a 256-colour or an RGB colour. */
const PARAMETER = /[345]8;5;\d+|[345]8;2;\d+;\d+;\d+|[\d:]+/g;

const ATTRIBUTE_CLOSERS: Record<number, number> = { 1: 22, 2: 22, 3: 23, 4: 24, 7: 27, 9: 29 };

export const unstyled = (styled: string): string => (styled.includes('\x1b') ? styled.replace(SGR, '') : styled);

/** The code that ends a style. Undefined for a style that is never drawn, such as blinking or concealed text. */
function closerOf(code: number): number | undefined {
  if (code < 30) return ATTRIBUTE_CLOSERS[code];
  if (!hasColour) return undefined;
  if (code <= 38 || (code >= 90 && code <= 97)) return 39;
  if ((code >= 40 && code <= 48) || (code >= 100 && code <= 107)) return 49;
  return undefined;
}

const sgr = (parameter: string | number) => `\x1b[${parameter}m`;

/** Follows the styles through a text, so that a row can be cut anywhere and still open and close its own. */
export class Pen {
  /** The parameter that opened each style in force, and the code that closes it. */
  #styles = new Map<string, number>();

  /** Takes the parameters of one SGR code, and returns the codes to draw in its place. */
  apply(parameters: string): string {
    let codes = '';
    for (const parameter of parameters.match(PARAMETER) ?? ['0']) {
      const code = parameter === '4:0' ? 24 : Number.parseInt(parameter, 10);
      const closer = closerOf(code);
      if (closer === undefined) {
        codes += this.#end((each) => code === 0 || each === code);
      } else {
        // Bold and dim share a closer and add up; any other style replaces its like.
        if (closer !== 22) this.#end((each) => each === closer);
        this.#styles.set(parameter, closer);
        codes += sgr(parameter);
      }
    }
    return codes;
  }

  get opening(): string {
    return [...this.#styles.keys()].map(sgr).join('');
  }

  get closing(): string {
    return [...new Set(this.#styles.values())].reverse().map(sgr).join('');
  }

  #end(matches: (closer: number) => boolean): string {
    let codes = '';
    for (const [parameter, closer] of this.#styles) {
      if (!matches(closer)) continue;
      this.#styles.delete(parameter);
      codes = sgr(closer) + codes;
    }
    return codes;
  }
}

/**
 * Returns a function that cuts a styled line into pieces, from left to right. Offsets count unstyled text,
 * and each piece opens and closes its own styles.
 */
export function cutter(line: string, pen: Pen): (start: number, end: number) => string {
  const parts = line.split(SGR);
  let index = 0;
  let offset = 0;
  const takeUntil = (end: number, start: number) => {
    let piece = '';
    for (;;) {
      const text = parts[index] ?? '';
      piece += text.slice(Math.max(0, start - offset), end - offset);
      const parameters = parts[index + 1];
      if (parameters === undefined || offset + text.length > end) return piece;
      piece += pen.apply(parameters);
      offset += text.length;
      index += 2;
    }
  };
  return (start, end) => {
    takeUntil(start, start);
    return start === end ? '' : pen.opening + takeUntil(end, start) + pen.closing;
  };
}
