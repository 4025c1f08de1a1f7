import { printable } from '../../src/core/text.ts';
import type { PlanItem, SubagentView, TerminalView, View } from '../../src/core/view.ts';
import { diffRows } from './diff.ts';
import { markdownRows } from './markdown.ts';
import { plainRows, revealed } from './plain.ts';
import { SGR, unstyled } from './styles.ts';
import { type Style, theme } from './theme.ts';
import { fit, wrap, wrapBeside } from './wrap.ts';

interface Options {
  /** Only this many rows, from the end. */
  last?: number;
  /** For a question: hidden characters are spelled out, and a wrapped row cannot pass for a new line. */
  reveal?: boolean;
}

export function viewRows(view: Exclude<View, SubagentView>, width: number, options: Options = {}): string[] {
  const { last = Number.POSITIVE_INFINITY, reveal = false } = options;
  const clean = reveal ? revealed : printable;
  switch (view.kind) {
    case 'terminal':
      return lastRows(view.lines, last, (line) => terminalRows(line, view, width, clean));
    case 'plan':
      return lastRows(view.items, last, (item) => planRows(item.status, clean(item.text), width));
    case 'diff':
      return tail(diffRows(view.files, width, clean, reveal), last);
    case 'text':
      if (view.markdown) return tail(markdownRows(clean(view.text), width), last);
      return lastRows(view.text.split('\n'), last, (line) => (reveal ? exactRows : plainRows)(line, width));
  }
}

const tail = (rows: string[], count: number) => rows.slice(Math.max(0, rows.length - count));

/** Lays out no more items than the last `count` rows need. */
function lastRows<T>(items: T[], count: number, rowsOf: (item: T) => string[]): string[] {
  const groups: string[][] = [];
  for (let index = items.length - 1, total = 0; index >= 0 && total < count; index--) {
    const rows = rowsOf(items[index] as T);
    groups.push(rows);
    total += rows.length;
  }
  return tail(groups.reverse().flat(), count);
}

function exactRows(line: string, width: number): string[] {
  const [first = '', ...rest] = wrap(revealed(line), width, 'anywhere');
  if (rest.length === 0) return [first];
  const mark = theme.muted('↳ ');
  return [first, ...wrapBeside({ first: mark, rest: mark }, rest.join(''), width, 'anywhere')];
}

function terminalRows(line: string, view: TerminalView, width: number, clean: (text: string) => string): string[] {
  // A saved conversation is a file like any other, so its lines are not taken on trust.
  const styled = line
    .split(SGR)
    .map((part, index) => (index % 2 === 0 ? clean(part) : `\x1b[${part}m`))
    .join('');
  if (view.live?.fullScreen) return [fit(styled, width, '')];
  // Programs pad lines to their own terminal's width, and the padding must not wrap into blank rows.
  const rows = wrap(styled, width, 'anywhere');
  return rows.slice(0, Math.max(1, rows.findLastIndex((row) => unstyled(row).trim()) + 1));
}

const PLAN_LOOKS: Record<PlanItem['status'], [mark: string, style?: Style]> = {
  pending: ['☐'],
  in_progress: [theme.accent('☐'), theme.strong],
  completed: [theme.success('☑'), theme.muted],
};

function planRows(status: PlanItem['status'], text: string, width: number): string[] {
  const [mark, style] = PLAN_LOOKS[status];
  return wrapBeside({ first: `${mark} `, rest: '  ' }, style?.(text) ?? text, width);
}
