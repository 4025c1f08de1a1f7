import type { Breaking } from './cells.ts';
import { type Container, continued, indentOf, marginOf, opened, RULE } from './containers.ts';
import { highlight } from './highlight.ts';
import { completed, inline } from './inline.ts';
import { type Columns, startTable, tableRows, underlines } from './table.ts';
import { theme } from './theme.ts';
import { fit, fitMargin, hang, type Margin, wrap } from './wrap.ts';

/** A table's columns widen as its rows arrive, until this many lines have fixed them. */
const TABLE_SAMPLE = 30;
/** Past this much of one line, the rest is drawn as it is. */
const LONGEST_STYLED_LINE = 250_000;
/** Highlighting is most of the cost of a long block, and every resize pays it again. */
const MOST_HIGHLIGHTED_LINES = 1000;
/** Characters with no width could make one row grow for ever. */
const LONGEST_CARRIED_ROW = 5000;
const CODE_INDENT = '  ';

const FENCE = /^( *)(`{3,}(?!.*`)|~{3,}) *([\w+#-]*)/;
const HEADING = /^ {0,3}(#{1,6})(?: +|$)/;
/** The start of a line that may yet become a fence, a rule, a heading or a list item. */
const UNDECIDED = /^[\s>#*+_~`\d.)-]*(\[[ xX]?\]? ?)?$/;
const UNDECIDED_IN_CODE = /^[\s>]*[`~]*$/;

/** How a piece of source ends: with its line, cut from a long line, or with more still to arrive. */
export type Ending = 'line' | 'cut' | 'open';

interface Fence {
  marker: string;
  indent: number;
  language: string;
  /** What the highlighter needs of the earlier lines. */
  context: string[];
  lines: number;
}

/** The last row of a line that was cut, which the next piece adds to. */
interface Carried {
  row: string;
  margin: Margin;
  breaking: Breaking;
  /** Of the line so far. */
  length: number;
}

/**
 * Lays out Markdown a line at a time. A parser for whole documents lets a later line change an earlier one; here a
 * row that has been returned is final, so a streaming reply never jumps and is never parsed twice.
 * Fields are replaced, never changed in place, so a shallow copy can try an unfinished line.
 */
export class Blocks {
  private containers: Container[] = [];
  private fence?: Fence;
  /** Lines that are, or may become, a table. */
  private held: string[] = [];
  private columns?: Columns;
  private carried?: Carried;
  /** A blank row is drawn only between two blocks. */
  private gap?: string;
  private started = false;
  private rows: string[] = [];

  constructor(private readonly width: number) {}

  /** The rows that this piece of printable source completes. */
  add(source: string, ending: Ending): string[] {
    this.rows = [];
    if (this.carried) this.continueLine(source, ending, this.carried);
    else this.startLine(source, ending);
    return this.rows;
  }

  /** The rows for the end of the source, leaving this layout as it is. */
  preview(source: string, finished: boolean): string[] {
    const copy: Blocks = Object.assign(new Blocks(this.width), this);
    copy.rows = [];
    if (source !== '' || copy.carried) copy.add(source, finished ? 'line' : 'open');
    const awaitsUnderline = !finished && copy.held.length === 1 && copy.held[0]?.startsWith('|');
    if (!awaitsUnderline) copy.endTable();
    return copy.rows;
  }

  private startLine(source: string, ending: Ending): void {
    if (ending === 'open' && (this.fence ? UNDECIDED_IN_CODE : UNDECIDED).test(source)) return;
    const line = source.replace(/^[ \t]+/, (indent) => indent.replaceAll('\t', '    '));
    const [kept, rest] = continued(this.containers, line, this.fence !== undefined);
    if (kept.length < this.containers.length) this.fence = undefined;
    if (this.fence) {
      this.containers = kept;
      this.code(rest, ending, this.fence);
      return;
    }

    const [containers, text] = opened(kept, rest);
    const isNew = containers.length > kept.length;
    if (!isNew && kept.length === this.containers.length && this.continueTable(text, ending)) return;
    this.endTable();
    this.containers = containers;
    if (text.trim() === '' && !containers.at(kept.length)?.item) this.leaveGap();
    else this.block(text, ending);
  }

  private block(text: string, ending: Ending): void {
    const [, indent = '', marker, language = ''] = FENCE.exec(text) ?? [];
    const [hashes, level = ''] = HEADING.exec(text) ?? [];
    if (marker) {
      this.fence = { marker, indent: indent.length, language, context: [], lines: 0 };
      const { first, rest } = marginOf(this.containers);
      if (first !== rest) this.drawRow('');
      else if (this.containers.length === 0) this.leaveGap();
    } else if (hashes) {
      const title = theme.strong(prose(text.slice(hashes.length).replace(/ #+ *$/, ''), ending));
      this.leaveGap();
      this.drawText(level.length <= 2 ? theme.accent(title) : title, ending);
    } else if (RULE.test(text)) this.drawRow(theme.muted('─'.repeat(this.margin.room)));
    else if (indentOf(text) >= 4) this.drawText(text, ending);
    else if (ending === 'open' && text.startsWith('|')) this.held = [text];
    else if (ending === 'line' && text.includes('|')) this.held = [text];
    else this.drawText(prose(text, ending), ending);
  }

  private code(text: string, ending: Ending, fence: Fence): void {
    const trimmed = text.trim();
    if (trimmed.startsWith(fence.marker) && /^(`+|~+)$/.test(trimmed) && indentOf(text) < fence.indent + 4) {
      this.fence = undefined;
      if (this.containers.length === 0) this.leaveGap();
      return;
    }
    const line = text.slice(Math.min(fence.indent, indentOf(text)));
    const language = fence.lines < MOST_HIGHLIGHTED_LINES ? fence.language : '';
    const { styled, context } = highlight(line, language, fence.context);
    this.fence = { ...fence, context, lines: fence.lines + 1 };
    const { first, rest } = marginOf(this.containers);
    this.drawText(styled, ending, { first: first + CODE_INDENT, rest: rest + CODE_INDENT }, 'anywhere');
  }

  private continueLine(source: string, ending: Ending, carried: Carried): void {
    const isProse = !this.fence && carried.length < LONGEST_STYLED_LINE;
    this.drawText(carried.row + (isProse ? prose(source, ending) : source), ending, carried.margin, carried.breaking);
  }

  /** Takes the line if it belongs to the table in progress. */
  private continueTable(text: string, ending: Ending): boolean {
    const [header] = this.held;
    if (header === undefined && !this.columns) return false;
    if (ending === 'open') return this.held.length !== 1 || /^[\s|:-]*$/.test(text);
    if (ending === 'cut' || !text.includes('|')) return false;
    if (this.columns) this.draw(tableRows(text, this.columns, this.margin.room));
    else if (this.held.length === 1 && !underlines(header ?? '', text)) return false;
    else this.held = [...this.held, text];
    if (this.held.length === TABLE_SAMPLE) this.drawHeld(true);
    return true;
  }

  private endTable(): void {
    this.drawHeld(false);
    this.columns = undefined;
  }

  private drawHeld(growing: boolean): void {
    const { held } = this;
    this.held = [];
    if (held.length > 1) {
      const table = startTable(held, this.margin.room, growing);
      this.columns = table.columns;
      this.draw(table.rows);
    } else if (held[0] !== undefined) this.drawText(inline(held[0]), 'line');
  }

  private drawText(styled: string, ending: Ending, margin = marginOf(this.containers), breaking: Breaking = 'words') {
    const { first, rest, room } = fitMargin(margin, this.width);
    const rows = wrap(styled, room, breaking);
    if (ending === 'cut' && (rows.at(-1)?.length ?? 0) > LONGEST_CARRIED_ROW) rows.push('');
    const row = ending === 'cut' ? rows.pop() : undefined;
    const length = (this.carried?.length ?? 0) + styled.length;
    const next = { first: rows.length > 0 ? rest : first, rest };
    this.carried = row === undefined ? undefined : { row, margin: next, breaking, length };
    this.draw(rows, { first, rest });
  }

  private drawRow(styled: string): void {
    this.draw([fit(styled, this.margin.room)]);
  }

  private draw(rows: string[], { first, rest }: Margin = this.margin): void {
    if (this.gap !== undefined) this.rows.push(this.gap);
    this.gap = undefined;
    this.started = true;
    this.rows.push(...hang(rows, first, rest));
    this.containers = this.containers.map((container) => ({ ...container, first: container.rest }));
  }

  private leaveGap(): void {
    if (this.started) this.gap ??= this.margin.rest.trimEnd();
  }

  private get margin() {
    return fitMargin(marginOf(this.containers), this.width);
  }
}

const prose = (source: string, ending: Ending) => inline(ending === 'open' ? completed(source) : source);
