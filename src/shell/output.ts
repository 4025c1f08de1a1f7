import type { TerminalView } from '../core/view.ts';
import { isPlain } from './clean.ts';
import type { Drawing, Emulator } from './emulator.ts';
import { SIZE, type Size } from './pty.ts';
import { READ_LIMIT, Transcript } from './transcript.ts';

const VIEW_LINES = 300;
const VIEW_CHARACTERS = 24_000;
/** When more than this arrives between two frames, only the end is drawn. */
const FRAME_LIMIT = 64_000;
/** The most output that is drawn again to give the model a program that redraws its lines. */
const REPLAY_LIMIT = 1_000_000;
const REPLAY_LINES = 2000;

/** Cursor movements between lines, which only an emulator can follow. */
const REDRAWS = /\x1b(?:\[(?:[\d;]*[AFHfd]|\?(?:1049|1047|47)h)|[8M])/;
const ADDRESSES_SCREEN = /\x1b\[[\d;]*[Hfd]/;
/** Questions that a program asks its terminal, and then waits to have answered. */
const QUERY = /\x1b\[(?:\??[56]n|>?0?c)/;

export interface OutputOptions {
  outputDir: string;
  drawn: boolean;
  mask(text: string): string;
}

/** What a command has printed: as text for the model, and as a drawing for the user. The emulator starts only on need. */
export class Output {
  readonly transcript: Transcript;
  /** The kernel no longer adds a CR to each LF. */
  bareNewlines = false;
  private emulator: Emulator | undefined;
  private size = SIZE;
  private undrawn = '';
  private skipped = false;
  private drawing: Promise<unknown> = Promise.resolve();
  private needsEmulator = false;
  /** Raw output since the model last read; undefined once it is too much to replay. */
  private unread: string | undefined = '';
  private readInFullScreen = false;
  private addressedScreen = false;

  constructor(
    private options: OutputOptions,
    private reply: (text: string) => void,
  ) {
    this.transcript = new Transcript(options.outputDir, options.mask);
  }

  /** Whether `draw` should be called as output arrives. */
  get isLive(): boolean {
    return this.options.drawn || this.needsEmulator;
  }

  get fullScreen(): boolean {
    return this.emulator?.fullScreen ?? false;
  }

  /** Whether the program treats the terminal as a screen rather than as lines. */
  get paints(): boolean {
    return this.addressedScreen || this.fullScreen;
  }

  write(raw: string): void {
    this.transcript.write(raw);
    if (raw.includes('\x1b')) {
      this.needsEmulator ||= REDRAWS.test(raw) || QUERY.test(raw);
      this.addressedScreen ||= ADDRESSES_SCREEN.test(raw);
    }
    if (this.unread !== undefined) this.unread = this.unread.length < REPLAY_LIMIT ? this.unread + raw : undefined;
    this.undrawn += raw;
    if (this.undrawn.length > FRAME_LIMIT) {
      const end = this.undrawn.slice(-FRAME_LIMIT / 8);
      this.undrawn = end.slice(Math.max(0, end.search(/[\r\n]/)));
      this.skipped = true;
    }
  }

  resize(size: Size): void {
    this.size = size;
    this.emulator?.resize(size);
  }

  /** Arrow keys, in the form that the program has asked for. */
  encodeKeys(keys: string): string {
    return this.emulator?.applicationKeys ? keys.replace(/\x1b\[([A-DHF])/g, '\x1bO$1') : keys;
  }

  draw(part?: 'screen'): Promise<Drawing> {
    const drawn = this.drawing.then(async () => {
      const simple = this.drawPlainLines();
      if (simple) return simple;
      const { Emulator } = await import('./emulator.ts');
      this.emulator ??= new Emulator(this.size, VIEW_LINES - SIZE.rows, this.reply);
      const raw = this.undrawn;
      this.undrawn = '';
      if (raw) await this.emulator.write(raw, this.bareNewlines);
      return this.emulator.draw(this.options.mask, part);
    });
    this.drawing = drawn;
    return drawn;
  }

  /** What is new to the model. Of a running program that paints the screen, that is the screen. */
  async read(running: boolean): Promise<string> {
    const raw = this.unread;
    if (raw === '') return '';
    this.unread = '';
    const text = this.transcript.read();
    if (!this.needsEmulator) return text;

    const startedInFullScreen = this.readInFullScreen;
    if (running) {
      const screen = await this.draw('screen');
      this.readInFullScreen = screen.fullScreen;
      // A server that clears the screen and then logs is different: what scrolled away is news too.
      const paintsInPlace = raw && REDRAWS.test(raw) && raw.split('\n', SIZE.rows).length < SIZE.rows;
      if (screen.fullScreen || paintsInPlace) return textOf(screen);
    }
    if (raw === undefined || !(startedInFullScreen || REDRAWS.test(raw))) return text;
    const { Emulator } = await import('./emulator.ts');
    const replay = new Emulator(SIZE, REPLAY_LINES);
    await replay.write((startedInFullScreen ? '\x1b[?1049h' : '') + raw, this.bareNewlines);
    const drawing = replay.draw(this.options.mask);
    replay.dispose();
    const redrawn = textOf(drawing).replace(/^\n+/, '');
    return drawing.overflowed || redrawn.length > READ_LIMIT ? text : redrawn;
  }

  /** The end of the output, small enough to save. */
  async view(): Promise<TerminalView> {
    const tail = this.transcript.tail();
    const drawn = this.emulator || (this.options.drawn && !isPlain(this.undrawn)) ? await this.draw() : undefined;
    const all = drawn?.lines ?? tail.text.split('\n').map(expandTabs);
    while (all.at(-1) === '') all.pop();
    let room = VIEW_CHARACTERS;
    const first = all.findLastIndex((line, index) => {
      room -= line.length;
      return index < all.length - VIEW_LINES || (room < 0 && index < all.length - 1);
    });
    const whole = first < 0 && (drawn ? !drawn.overflowed && !this.skipped : tail.whole);
    const lines = all.slice(first + 1);
    return whole ? { kind: 'terminal', lines } : { kind: 'terminal', lines, outputFile: this.transcript.save().path };
  }

  /** Most output is plain lines, which need no emulator. It stays undrawn, for one that may start later. */
  private drawPlainLines(): Drawing | undefined {
    if (this.emulator || this.needsEmulator || !isPlain(this.undrawn)) return undefined;
    const { text, whole } = this.transcript.tail();
    const lines = text.split('\n').slice(-VIEW_LINES).map(expandTabs);
    const last = lines.at(-1) ?? '';
    // Only the emulator knows how wide other characters are, and so where the cursor is.
    if (/[^ -~]/.test(last)) return undefined;
    const cursor = { row: lines.length - 1, column: this.undrawn.endsWith('\r') ? 0 : last.length };
    return { lines, plain: lines, cursor, fullScreen: false, overflowed: !whole };
  }

  dispose(): void {
    this.emulator?.dispose();
    this.emulator = undefined;
    this.undrawn = '';
  }
}

const textOf = ({ plain }: Drawing): string =>
  plain
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();

const expandTabs = (line: string): string =>
  line.includes('\t')
    ? line.split('\t').reduce((left, right) => left + ' '.repeat(8 - (left.length % 8)) + right)
    : line;
