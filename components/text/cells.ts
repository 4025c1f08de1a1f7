import stringWidth from 'string-width';

/** Longer than any real character. It bounds the work on a flood of combining marks. */
const LONGEST_CHARACTER = 32;

// Characters that never join a neighbour, so that most text needs no segmenter:
// Latin, Greek, Cyrillic, punctuation, arrows, box drawing and the screen's own marks.
const NARROW_RANGES =
  ' -~\xa0-\xac\xae-\u02ff\u0391-\u0482\u2010-\u2027\u2030-\u205e\u2190-\u22ff\u2500-\u25fc\u2610-\u2612\u2713-\u2718\u2800-\u28ff';
const NARROW = new RegExp(`[${NARROW_RANGES}]`);
const NOT_NARROW = new RegExp(`[^${NARROW_RANGES}]`);
const WIDE = /[\u3000-\u3029\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff60]/;

const MOST_REMEMBERED = 10_000;

/** The segmenter takes microseconds for each answer, and a text asks the same few questions over and over. */
function remembering<T>(compute: (text: string) => T): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    let answer = answers.get(text);
    if (answer === undefined) {
      if (answers.size >= MOST_REMEMBERED) answers.clear();
      answer = compute(text);
      answers.set(text, answer);
    }
    return answer;
  };
}

let segmenter: Intl.Segmenter | undefined;

const isOneCharacter = remembering((text) => {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text).containing(0)?.segment === text;
});

const measure = remembering(stringWidth);

/** Whether each code unit of a text is one character, one cell wide. */
export const isNarrow = (text: string): boolean => !NOT_NARROW.test(text);

const standsAlone = (unit: string) => unit < '\x80' || WIDE.test(unit) || NARROW.test(unit);

/** What a reader sees as one character, from `index` on: a letter with its marks, a flag, a family. */
export function characterAt(text: string, index: number): string {
  const unit = text.charAt(index);
  if (standsAlone(unit) && standsAlone(text.charAt(index + 1))) return unit;
  let end = codePointEnd(text, index);
  while (end < text.length && end - index < LONGEST_CHARACTER) {
    const further = codePointEnd(text, end);
    if (!isOneCharacter(text.slice(index, further))) break;
    end = further;
  }
  return text.slice(index, end);
}

const codePointEnd = (text: string, index: number) => index + ((text.codePointAt(index) ?? 0) > 0xffff ? 2 : 1);

export function characterWidth(character: string): number {
  if (character.length === 1) {
    if (character >= ' ' && character <= '~') return 1;
    if (WIDE.test(character)) return 2;
    if (NARROW.test(character)) return 1;
  }
  return measure(character);
}

/** How much of an unstyled text, from `start`, fits in `limit` cells. */
export function advance(text: string, start: number, limit: number): { end: number; cells: number } {
  if (isNarrow(text.slice(start, start + limit + 1))) {
    const end = Math.min(text.length, start + limit);
    return { end, cells: end - start };
  }
  let end = start;
  let cells = 0;
  while (end < text.length) {
    const character = characterAt(text, end);
    const size = characterWidth(character);
    if (cells + size > limit) break;
    cells += size;
    end += character.length;
  }
  return { end, cells };
}

export const cellsOf = (text: string): number => advance(text, 0, Number.POSITIVE_INFINITY).cells;

/** `words` breaks at a space where it can; `anywhere` fills each row, as a terminal does. */
export type Breaking = 'words' | 'anywhere';

/**
 * Where each row of an unstyled line ends. A row is wider than `width` only by the space
 * that it broke at, or when it is a single character that cannot fit.
 */
export function rowEnds(line: string, width: number, breaking: Breaking): number[] {
  const ends: number[] = [];
  let start = 0;
  do {
    let { end } = advance(line, start, width);
    if (end === start) end += characterAt(line, start).length;
    else if (breaking === 'words' && end < line.length) end = wordBreak(line, start, end);
    ends.push(end);
    start = end;
  } while (start < line.length);
  return ends;
}

function wordBreak(line: string, start: number, end: number): number {
  if (characterAt(line, end) === ' ') return end + 1;
  if (WIDE.test(line.charAt(end))) return end;
  const row = line.slice(start, end);
  const indent = row.length - row.trimStart().length;
  for (let at = end - 1; at > start + indent; at--) {
    const unit = line.charAt(at);
    if ((unit === ' ' || WIDE.test(unit)) && characterAt(line, at) === unit) return at + 1;
  }
  return end;
}
