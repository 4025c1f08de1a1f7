import { plural } from '../core/text.ts';
import type { DiffView, FileDiff, Hunk } from '../core/view.ts';
import { decode, isBinary } from './encoding.ts';

const SHOWN_LINES = 1000;
const SHOWN_CHARACTERS = 60_000;
const LINE_WIDTH = 1000;
const CONTEXT = 3;
/** After this, the changed region is shown as removed and added whole. */
const SEARCH_MS = 100;

export interface Difference {
  file: FileDiff;
  added: number;
  removed: number;
}

export function diffView(differences: Difference[]): DiffView {
  const total = (key: 'added' | 'removed') => differences.reduce((sum, difference) => sum + difference[key], 0);
  return {
    kind: 'diff',
    files: differences.map(({ file }) => file),
    summary: `+${total('added')} -${total('removed')}`,
  };
}

/** Bounded in time and in size, whatever the two sides hold. */
export async function difference(path: string, before: Buffer, after: Buffer): Promise<Difference> {
  if (isBinary(before) || isBinary(after))
    return { file: { path, hunks: [], note: 'binary file' }, added: 0, removed: 0 };
  const hunks = await hunksBetween(linesOf(before), linesOf(after));
  const count = (sign: string) => hunks.reduce((sum, { lines }) => sum + lines.filter((l) => l[0] === sign).length, 0);
  return { file: { path, ...shorten(hunks) }, added: count('+'), removed: count('-') };
}

/** Each keeps its ending, so that a change to that alone shows too. */
const linesOf = (bytes: Buffer): string[] => decode(bytes).match(/[^\n]*\n|[^\n]+/g) ?? [];

async function hunksBetween(before: string[], after: string[]): Promise<Hunk[]> {
  // Most of a large file is the same at both ends, and need not be searched.
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const middle = (lines: string[], margin: number) =>
    lines.slice(Math.max(0, head - margin), lines.length - Math.max(0, tail - margin));

  if (shorter > 0) {
    const { structuredPatch } = await import('diff');
    const [old, fresh] = [middle(before, CONTEXT).join(''), middle(after, CONTEXT).join('')];
    const patch = structuredPatch('', '', old, fresh, '', '', { context: CONTEXT, timeout: SEARCH_MS });
    const skipped = Math.max(0, head - CONTEXT);
    if (patch) {
      return patch.hunks.map(({ oldStart, newStart, lines }) => ({
        oldStart: oldStart + skipped,
        newStart: newStart + skipped,
        lines: lines.filter((line) => !line.startsWith('\\')),
      }));
    }
  }
  const lines = [...middle(before, 0).map((line) => `-${line}`), ...middle(after, 0).map((line) => `+${line}`)];
  return lines.length ? [{ oldStart: head + 1, newStart: head + 1, lines }] : [];
}

function shorten(all: Hunk[]): Pick<FileDiff, 'hunks' | 'note'> {
  const hunks: Hunk[] = [];
  let shown = 0;
  let characters = 0;
  for (const hunk of all) {
    const lines = [];
    for (const line of hunk.lines) {
      if (shown === SHOWN_LINES || characters > SHOWN_CHARACTERS) break;
      lines.push(line.length > LINE_WIDTH ? `${line.slice(0, LINE_WIDTH)}…` : line.replace(/\r?\n?$/, ''));
      characters += Math.min(line.length, LINE_WIDTH);
      shown++;
    }
    if (lines.length) hunks.push({ ...hunk, lines });
  }
  const left = all.reduce((sum, { lines }) => sum + lines.length, 0) - shown;
  return left ? { hunks, note: `${plural(left, 'line')} not shown` } : { hunks };
}
