import { theme } from './theme.ts';
import { type Margin, width } from './wrap.ts';

/** Marks nested deeper than this stay as text. */
const DEEPEST = 10;
const BULLETS = ['•', '◦'];

const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( {0,3})([-*+]|\d{1,9}[.)])( {1,4}|$)(?:\[([ xX])\] )?/;
export const RULE = /^ {0,3}([-*_])(?: *\1){2,} *$/;

/** A quote or a list item, which the lines after it may continue. */
export interface Container extends Margin {
  /** For a list item, the source columns of its marker and of its text. */
  item?: { marker: number; text: number };
}

export const indentOf = (line: string): number => line.search(/[^ ]|$/);

/** The containers that a line stays in, and the rest of the line. Code stays in its list item however it is indented. */
export function continued(containers: Container[], line: string, inCode: boolean): [Container[], string] {
  const kept: Container[] = [];
  let text = line;
  for (const { item, rest } of containers) {
    const indent = indentOf(text);
    const stays = item ? inCode || indent === text.length || indent >= item.marker + 2 : QUOTE.test(text);
    if (!stays) break;
    text = item ? text.slice(Math.min(indent, item.text)) : text.replace(QUOTE, '');
    // Models often indent less than the marker asks for. What is nested deeper counts from that indent.
    const isShallow = item && !inCode && text !== '' && indent < item.text;
    kept.push({ item: isShallow ? { ...item, text: indent } : item, first: rest, rest });
  }
  return [kept, text];
}

/** Adds the containers that start on this line. */
export function opened(containers: Container[], line: string): [Container[], string] {
  if (containers.length >= DEEPEST || RULE.test(line)) return [containers, line];
  if (QUOTE.test(line)) {
    const bar = theme.muted('│ ');
    return opened([...containers, { first: bar, rest: bar }], line.replace(QUOTE, ''));
  }
  const [whole, indent = '', marker = '', spaces = '', tick] = ITEM.exec(line) ?? [];
  if (whole === undefined) return [containers, line];

  const depth = containers.filter((container) => container.item).length;
  const number = /\d/.test(marker) ? marker : undefined;
  const box = tick && (tick === ' ' ? '☐' : '☑');
  const first = `${[number, box].filter(Boolean).join(' ') || BULLETS[depth % BULLETS.length]} `;
  const item = { marker: indent.length, text: indent.length + marker.length + spaces.length };
  return opened([...containers, { item, first, rest: ' '.repeat(width(first)) }], line.slice(whole.length));
}

export const marginOf = (containers: Container[]): Margin => ({
  first: containers.map((container) => container.first).join(''),
  rest: containers.map((container) => container.rest).join(''),
});
