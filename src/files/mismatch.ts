import { closest } from 'fastest-levenshtein';
import { numbered } from './page.ts';

const SHOWN_LINES = 30;
/** These two bound the fuzzy search, which compares the sought line with every other. */
const COMPARED_LINES = 20_000;
const COMPARED_WIDTH = 120;

/** Shows where the matches are, given the number of the line that each starts on. */
export function ambiguous(content: string, matches: number[]): Error {
  const advice = 'Add surrounding lines to make it unique, or set replace_all.';
  const places = quote(content.split(/\r?\n/), [...new Set(matches)]);
  return new Error(`old_string occurs ${matches.length} times. ${advice} Matches start at:\n${places}`);
}

/** Shows the closest text, so that the model can get the edit right without reading the file again. */
export function notFound(content: string, sought: string): Error {
  if (!content) return new Error('old_string was not found: the file is empty. Use write_file.');
  const lines = content.split(/\r?\n/);
  const wanted = sought.trim().split('\n');
  const start = Math.max(0, closestStart(lines.map(outline), wanted.map(outline)));
  const numbers = lines.slice(start, start + wanted.length).map((_, index) => start + index + 1);
  const advice = sought.includes('\ufffd')
    ? '\ufffd stands for bytes that are not UTF-8, so match only the text beside it.'
    : 'It must match exactly, white space included.';
  return new Error(`old_string was not found. ${advice} The closest text is:\n${quote(lines, numbers)}`);
}

function quote(lines: string[], numbers: number[]): string {
  const shown = numbers.slice(0, SHOWN_LINES);
  return shown.map((number) => numbered(number, lines[number - 1] ?? '')).join('\n');
}

const outline = (line: string) => line.trim().slice(0, COMPARED_WIDTH);

/** Where the most lines agree but for indentation, else where the longest wanted line has its nearest likeness. */
function closestStart(lines: string[], wanted: string[]): number {
  const places = new Map(wanted.map((line, index) => [line, index]));
  const votes = new Map<number, number>();
  for (const [index, line] of lines.entries()) {
    const place = places.get(line);
    if (place !== undefined) votes.set(index - place, (votes.get(index - place) ?? 0) + line.length);
  }
  const longest = wanted.reduce((a, b) => (b.length > a.length ? b : a));
  const [start, agreed] = [...votes].reduce((a, b) => (b[1] > a[1] ? b : a), [0, 0]);
  if (agreed * 2 > longest.length) return start;
  return lines.indexOf(closest(longest, lines.slice(0, COMPARED_LINES))) - wanted.indexOf(longest);
}
