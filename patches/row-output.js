// Stands in for Ink's Output, which paints a frame cell by cell. Here each line of text is a piece with a known
// width, and a row is its pieces joined. Only a row whose pieces overlap or are cut goes through Ink's own code.
import { reduceAnsiCodes, styledCharsFromTokens, styledCharsToString, tokenize } from '@alcalzone/ansi-tokenize';
import stringWidth from 'string-width';
import CellOutput from '../node_modules/ink/build/output.js';
import { hasNoClusters } from './graphemes.js';
import { hasOnlyStyles, lineWidth, remember, TEXTS } from './remember.js';

const STYLE = /\x1b\[[\d;]*m/g;
const STYLE_OR_NEWLINE = /(\x1b\[[\d;]*m|\n)/;
const styleTokens = remember(tokenize);

/** Ink's styled characters, except that where it is safe one of them holds a whole run of text in one style. */
function styledRuns(text) {
  const tokens = [];
  for (const [index, part] of text.split(STYLE_OR_NEWLINE).entries()) {
    if (index % 2 === 1 && part !== '\n') tokens.push(...styleTokens(part));
    else if (part.includes('\x1b') || !hasNoClusters(part)) return new CellOutput({}).caches.getStyledChars(text);
    else if (part) tokens.push({ type: 'char', value: part });
  }
  return styledCharsFromTokens(tokens);
}

const lineOf = (runs) => ({
  text: styledCharsToString(runs),
  width: runs.reduce((width, run) => width + Math.max(1, stringWidth(run.value)), 0),
});

/** Null when the line leaves a style open for the next one. */
const lineAlone = remember((line) => {
  const open = reduceAnsiCodes((line.match(STYLE) ?? []).flatMap((style) => styleTokens(style)));
  if (open.length > 0) return null;
  return hasNoClusters(line) && !line.includes('\t')
    ? { text: line, width: lineWidth(line) }
    : lineOf(styledRuns(line));
});

/** The lines of a text, each of which opens and closes its own styles. */
const linesOf = remember((text) => {
  const alone = hasOnlyStyles(text) && text.split('\n').map(lineAlone);
  if (alone && !alone.includes(null)) return alone;
  const lines = [[]];
  for (const run of styledRuns(text)) {
    if (run.value === '\n') lines.push([]);
    else lines.at(-1).push(run);
  }
  return lines.map(lineOf);
}, TEXTS);

const styledLine = remember((text) => lineOf(styledRuns(text)));

const cut = remember((key) => styledLine(new CellOutput({}).sliceLineToColumns(...JSON.parse(key))));

const paintCells = remember((key) => {
  const [width, pieces] = JSON.parse(key);
  const output = new CellOutput({ width, height: 1 });
  for (const { x, text } of pieces) output.write(x, 0, text, { transformers: [] });
  return output.get().output;
});

function joinRow(pieces, width) {
  let row = '';
  let column = 0;
  for (const piece of pieces.toSorted((a, b) => a.x - b.x)) {
    if (piece.x < column || piece.x > width) return paintCells(JSON.stringify([width, pieces]));
    row += ' '.repeat(piece.x - column) + piece.text;
    column = piece.x + piece.width;
  }
  return row.trimEnd();
}

export default class RowOutput {
  #clips = [{ x1: -Infinity, x2: Infinity, y1: -Infinity, y2: Infinity }];
  #rows;

  constructor({ width, height }) {
    this.width = width;
    this.height = height;
    this.#rows = Array.from({ length: height }, () => []);
  }

  clip({ x1 = -Infinity, x2 = Infinity, y1 = -Infinity, y2 = Infinity }) {
    const outer = this.#clips.at(-1);
    this.#clips.push({
      x1: Math.max(outer.x1, x1),
      x2: Math.min(outer.x2, x2),
      y1: Math.max(outer.y1, y1),
      y2: Math.min(outer.y2, y2),
    });
  }

  unclip() {
    this.#clips.pop();
  }

  write(left, top, text, { transformers }) {
    const { x1, x2, y1, y2 } = this.#clips.at(-1);
    const x = Math.max(left, x1);
    if (text === '' || x >= x2) return;
    for (let [index, line] of linesOf(text).entries()) {
      const y = top + index;
      if (y < y1 || y >= y2 || !this.#rows[y]) continue;
      if (left < x || left + line.width > x2) {
        line = cut(JSON.stringify([line.text, x - left, Math.min(line.width, x2 - left)]));
      }
      const transformed = (text) => transformers.reduce((text, transform) => transform(text, index), text);
      // Every Text has a transformer, which does nothing unless the Text has a style. One that does something wraps
      // Ink's own form of the line, in which a reset has become the end of each open style.
      if (transformed(line.text) !== line.text) line = styledLine(transformed(styledLine(line.text).text));
      if (line.width > 0) this.#rows[y].push({ x, text: line.text, width: line.width });
    }
  }

  get() {
    return { output: this.#rows.map((pieces) => joinRow(pieces, this.width)).join('\n'), height: this.#rows.length };
  }
}
