import { printable } from '../../src/core/text.ts';
import { Blocks } from './blocks.ts';
import { closersFor } from './inline.ts';
import { loadCount } from './lazy.ts';

/** A longer line is laid out in pieces, which bounds the work of one frame. */
const LONGEST_PIECE = 2000;
const CUTS_TO_TRY = 20;

export const markdownRows = (source: string, width: number): string[] => markdownStream(width)(source, true);

/**
 * For a reply that is still arriving: call the result with all of the source so far. Only what is new is laid out.
 * What could still change its shape is held back until `finished`.
 */
export function markdownStream(width: number): (source: string, finished?: boolean) => string[] {
  const start = () => ({ blocks: new Blocks(width), rows: [] as string[], source: '', loads: loadCount() });
  let done = start();
  return (source, finished = false) => {
    if (done.loads !== loadCount() || source.slice(0, done.source.length) !== done.source) done = start();
    const end = layOut(source, done.source.length, done.blocks, done.rows);
    done.source = source.slice(0, end);
    // Half of a surrogate pair waits for its other half.
    const unfinished = source.slice(end).replace(/[\ud800-\udbff]$/, '');
    return done.rows.concat(done.blocks.preview(printable(unfinished), finished));
  };
}

/** Adds the rows of each complete piece from `start` on, and returns where the incomplete one begins. */
function layOut(source: string, start: number, blocks: Blocks, rows: string[]): number {
  for (let at = start; ;) {
    const ahead = source.slice(at, at + LONGEST_PIECE);
    const newline = ahead.indexOf('\n');
    if (newline < 0 && ahead.length < LONGEST_PIECE) return at;
    const length = newline < 0 ? cutPoint(ahead) : newline;
    rows.push(...blocks.add(printable(ahead.slice(0, length)), newline < 0 ? 'cut' : 'line'));
    at += newline < 0 ? length : length + 1;
  }
}

/** Before a space that is outside any emphasis, code or link, if one is near the end. */
function cutPoint(text: string): number {
  let space = text.length;
  for (let tries = 0; tries < CUTS_TO_TRY; tries++) {
    space = text.lastIndexOf(' ', space - 1);
    if (space < text.length / 2) break;
    if (text[space - 1] !== ' ' && closersFor(text.slice(0, space)) === '') return space;
  }
  return text.length - (/[\ud800-\udbff]$/.test(text) ? 1 : 0);
}
