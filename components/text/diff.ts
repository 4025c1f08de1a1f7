import type { FileDiff, Hunk } from '../../src/core/view.ts';
import { lazy } from './lazy.ts';
import { type Style, theme } from './theme.ts';
import { wrap, wrapBeside } from './wrap.ts';

const differ = lazy(() => import('diff/lib/diff/word.js'));

/** Past these, a line counts as rewritten and none of its words is marked. */
const LONGEST_COMPARED_LINE = 1000;
const MOST_WORD_EDITS = 24;

const SIGN_STYLES: Record<string, Style> = { '+': theme.success, '-': theme.error };

type Clean = (untrusted: string) => string;

/** `clean` makes a text safe to draw. One file needs no heading, unless it has a note or `named` asks for it. */
export function diffRows(files: FileDiff[], width: number, clean: Clean, named: boolean): string[] {
  return files.flatMap((file, index) => {
    const lastLine = Math.max(
      1,
      ...file.hunks.map((hunk) => Math.max(hunk.oldStart, hunk.newStart) + hunk.lines.length),
    );
    const digits = String(lastLine).length;
    const between = wrap(theme.muted('⋮'.padStart(Math.min(digits, width))), width);
    const path = named || file.note || files.length > 1 ? theme.strong(clean(file.path)) : '';
    const heading = [path, theme.muted(clean(file.note ?? ''))].filter(Boolean).join('  ');
    return [
      ...(index > 0 ? [''] : []),
      ...(heading ? wrap(heading, width) : []),
      ...file.hunks.flatMap((hunk, at) => [...(at > 0 ? between : []), ...hunkRows(hunk, digits, width, clean)]),
    ];
  });
}

function hunkRows(hunk: Hunk, digits: number, width: number, clean: Clean): string[] {
  // In a file with CRLF throughout, the CR is no news.
  const isCrlf = hunk.lines.every((line) => line.endsWith('\r'));
  const signs = hunk.lines.map((line) => line.charAt(0));
  const texts = hunk.lines.map((line) => clean(line.slice(1, isCrlf ? -1 : undefined)));
  markChangedWords(signs, texts);

  let oldNumber = hunk.oldStart;
  let newNumber = hunk.newStart;
  return texts.flatMap((text, index) => {
    const sign = signs[index] ?? ' ';
    const number = theme.muted(String(sign === '-' ? oldNumber : newNumber).padStart(digits));
    if (sign !== '+') oldNumber++;
    if (sign !== '-') newNumber++;
    const style = SIGN_STYLES[sign];
    const margin = { first: `${number} ${style?.(sign) ?? ' '} `, rest: ' '.repeat(digits + 3) };
    return wrapBeside(margin, style?.(text) ?? text, width, 'anywhere');
  });
}

/** Compares each removed line with the added line in the same place of the run that follows it. */
function markChangedWords(signs: string[], texts: string[]): void {
  for (const { 1: removed = '', 2: added = '', index } of signs.join('').matchAll(/(-+)(\+*)/g)) {
    for (let offset = 0; offset < Math.min(removed.length, added.length); offset++) {
      const before = index + offset;
      const after = before + removed.length;
      const marked = compare(texts[before] ?? '', texts[after] ?? '');
      if (marked) [texts[before], texts[after]] = marked;
    }
  }
}

function compare(before: string, after: string): [string, string] | undefined {
  if (Math.max(before.length, after.length) > LONGEST_COMPARED_LINE) return undefined;
  const changes = differ()?.diffWordsWithSpace(before, after, { maxEditLength: MOST_WORD_EDITS });
  if (!changes) return undefined;
  const shared = changes.flatMap((change) => (change.added || change.removed ? [] : change.value.trim())).join('');
  if (shared.length < Math.min(before.trim().length, after.trim().length) / 3) return undefined;
  const without = (other: 'added' | 'removed') =>
    changes
      .filter((change) => !change[other])
      .map((change) => (change.added || change.removed ? theme.selected(change.value) : change.value))
      .join('');
  return [without('added'), without('removed')];
}
