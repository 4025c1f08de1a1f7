// Node's own `stripVTControlCharacters` takes quadratic time on titles that never end.
import stripAnsi from 'strip-ansi';

const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text that cannot drive a terminal or reorder what is around it. Newlines and tabs stay. */
export const printable = (text: string): string => stripAnsi(text).replace(CONTROLS, '');

/** The start of a text, on one line. */
export function oneLine(text: string, limit: number): string {
  const line = text
    .slice(0, limit * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

/** At most `limit` characters: the head and the tail, with a mark between them. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const mark = (count: number) => `\n[… ${count} characters left out …]\n`;
  const half = Math.max(0, Math.floor((limit - mark(text.length).length) / 2));
  return text.slice(0, half) + mark(text.length - 2 * half) + text.slice(text.length - half);
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
