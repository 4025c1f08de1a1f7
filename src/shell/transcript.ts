import { RESULT_LIMIT } from '../core/tool.ts';
import { clean } from './clean.ts';
import { SavedOutput } from './saved.ts';

/** Leaves room in a result for the lines that say how the command ended. */
export const READ_LIMIT = RESULT_LIMIT - 2000;
const HALF = READ_LIMIT / 2;
/** Raw output is cleaned in batches of about this size. */
const BATCH = 64_000;
/** How much of an endless line stays open: enough that a secret is never masked in two halves. */
const OPEN_END = 1000;

/** A command's output as clean, masked text. Memory holds the head and the tail; a file holds all of it once it is long. */
export class Transcript {
  /** The unfinished line, and whatever else has not been cleaned yet. */
  private raw = '';
  /** Everything, until there is a file. */
  private unsaved = '';
  private saved: SavedOutput | undefined;
  private unread = { head: '', tail: '', length: 0 };
  private recent = '';
  private length = 0;

  constructor(
    private folder: string,
    private mask: (text: string) => string,
  ) {}

  get isSaved(): boolean {
    return this.saved !== undefined;
  }

  write(raw: string): void {
    this.raw += raw;
    if (this.raw.length > BATCH) this.settle();
  }

  /** The text after the last newline. */
  openLine(): string {
    this.settle();
    return this.mask(clean(this.raw));
  }

  /** What was written since the last call, from the start of its first line. */
  read(): string {
    const open = this.openLine();
    const { head, tail, length } = this.unread;
    this.unread = { head: '', tail: '', length: 0 };
    if (length + open.length <= READ_LIMIT) return head + tail + open;
    const rest = head + tail + open;
    const left = length + open.length - READ_LIMIT;
    const mark = `\n[… ${left} characters left out; ${this.save().describe()} …]\n`;
    return (rest.slice(0, HALF) + mark + rest.slice(-HALF)).replace(/\p{Surrogate}/gu, '');
  }

  /** The end of the text, read or not, and whether that is all of it. */
  tail(): { text: string; whole: boolean } {
    const open = this.openLine();
    return { text: this.recent + open, whole: this.recent.length === this.length };
  }

  /** Makes sure that there is a file. */
  save(): SavedOutput {
    if (!this.saved) {
      this.saved = new SavedOutput(this.folder);
      this.saved.append(this.unsaved);
      this.unsaved = '';
      this.saved.close();
    }
    return this.saved;
  }

  end(): void {
    this.add(this.openLine());
    this.raw = '';
    this.saved?.close();
  }

  private settle(): void {
    const end = this.raw.lastIndexOf('\n') + 1;
    if (end > 0) this.add(this.mask(clean(this.raw.slice(0, end))));
    this.raw = this.raw.slice(end);
    if (this.raw.length <= BATCH / 2) return;

    // A progress bar shrinks to its last drawing, and an endless line is passed on in pieces.
    const redrawn = this.raw.lastIndexOf('\r');
    if (redrawn > 0) this.raw = clean(this.raw.slice(0, redrawn)) + this.raw.slice(redrawn);
    if (this.raw.length <= BATCH / 2) return;
    const unfinished = /\x1b[^\x1b]{0,30}$/.exec(this.raw.slice(-32))?.[0] ?? '';
    const line = this.mask(clean(this.raw.slice(0, this.raw.length - unfinished.length)));
    const open = line.slice(-OPEN_END).replace(/^\p{Surrogate}/u, '');
    this.add(line.slice(0, line.length - open.length));
    this.raw = open + unfinished;
  }

  private add(text: string): void {
    const { unread } = this;
    const room = Math.max(0, HALF - unread.head.length);
    unread.head += text.slice(0, room);
    unread.tail = lastOf(unread.tail, text.slice(room));
    unread.length += text.length;
    this.recent = lastOf(this.recent, text);
    this.length += text.length;
    if (this.saved) this.saved.append(text);
    else this.unsaved += text;
    if (this.length > READ_LIMIT) this.save();
  }
}

const lastOf = (older: string, newer: string): string => (newer.length < HALF ? older + newer : newer).slice(-HALF);
