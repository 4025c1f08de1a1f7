import { printable } from '../core/text.ts';

/** A control sequence, a string such as a title or a link, or a short escape. */
const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^X][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;
/** What moves the cursor within a line, or erases part of it. */
const EDIT = /(\r|\x08|\x1b\[\d*[CDGK])/;
const OVERWRITES = /[\r\x08]|\x1b\[(?:\d*[CDG]|[12]K)/;
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;
/** A terminal's cursor stops at its edge. */
const MAX_JUMP = 120;

/** A read may end between a line's CR and its LF. */
export const isPlain = (raw: string): boolean => !CONTROL.test(raw.replace(/\r(?=\n|$)/g, ''));

/**
 * Terminal output as plain text, each line as it was last drawn. Unlike an emulator it keeps tabs and long lines whole,
 * and costs next to nothing; it cannot follow a cursor from one line to another.
 */
export function clean(raw: string): string {
  if (!CONTROL.test(raw)) return raw;
  const text = raw.replaceAll('\r\n', '\n');
  const isBinary = text.includes('\0') && text.includes('\ufffd');
  if (isBinary || !OVERWRITES.test(text)) return strip(text);
  return text
    .split('\n')
    .map((line) => (OVERWRITES.test(line) ? redraw(line) : strip(line)))
    .join('\n');
}

const strip = (text: string): string => (CONTROL.test(text) ? printable(text.replace(ESCAPE, '')) : text);

function redraw(line: string): string {
  const cells: string[] = [];
  let column = 0;
  for (const [index, piece] of line.split(EDIT).entries()) {
    if (index % 2 === 0) {
      for (const character of strip(piece)) {
        while (cells.length < column) cells.push(' ');
        cells[column++] = character;
      }
      continue;
    }
    const argument = Number(piece.slice(2, -1));
    const count = Math.min(argument || 1, MAX_JUMP);
    const action = piece.at(-1);
    if (action === '\r') column = 0;
    else if (action === '\x08' || action === 'D') column = Math.max(0, column - count);
    else if (action === 'C') column += count;
    else if (action === 'G') column = count - 1;
    else if (argument === 1) cells.fill(' ', 0, column + 1);
    else cells.length = argument === 0 ? Math.min(column, cells.length) : 0;
  }
  return cells.join('');
}
