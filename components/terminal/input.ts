// Ink's hooks drop mouse reports and hide the raw bytes that a command needs, and Ink does not export
// the parsers behind them. Ink is pinned and bundled, so they are taken by path.
import { createInputParser } from '../../node_modules/ink/build/input-parser.js';
import parseKeypress from '../../node_modules/ink/build/parse-keypress.js';
import type { Key } from '../editor/key.ts';

export interface Mouse {
  kind: 'mouse';
  action: 'press' | 'release' | 'wheel-up' | 'wheel-down';
  /** Counted from 0. */
  x: number;
  y: number;
}

/** `event` is undefined for a sequence that means nothing here, which may still mean something to a command. */
export type InputListener = (event: Key | Mouse | undefined, bytes: string) => void;

/** How long Esc waits to become the start of a sequence. */
const ESCAPE_MS = 25;
/** A sequence that has begun is no key of its own, so it can wait out a slow network. */
const SEQUENCE_MS = 500;

const MOUSE_REPORT = /^\x1b\[<(\d+);(\d+);(\d+)([Mm])$/;
const MOUSE_MODIFIERS = 4 | 8 | 16;
const MOUSE_ACTIONS: Record<number, Mouse['action']> = { 0: 'press', 64: 'wheel-up', 65: 'wheel-down' };

/** How xterm and tmux report Shift+Enter and its like. */
const MODIFIED_KEY = /^\x1b\[27;(\d+);(\d+)~$/;

function decodeMouse([, button, x, y, final]: RegExpExecArray): Mouse | undefined {
  const action = MOUSE_ACTIONS[Number(button) & ~MOUSE_MODIFIERS];
  return action && { kind: 'mouse', action: final === 'm' ? 'release' : action, x: Number(x) - 1, y: Number(y) - 1 };
}

function decode(bytes: string): Key | Mouse | undefined {
  if (!/^[\x00-\x1f\x7f]/.test(bytes)) return { kind: 'text', text: bytes };
  if (bytes === '\n') return { kind: 'key', name: 'j', ctrl: true };
  if (bytes === '\x1b\x1b') return { kind: 'key', name: 'escape' };
  const report = MOUSE_REPORT.exec(bytes);
  if (report) return decodeMouse(report);
  const { name, ctrl, meta, shift, text, ...key } = parseKeypress(bytes.replace(MODIFIED_KEY, '\x1b[$2;$1u'));
  if (!name || key.super) return undefined;
  if (name === 'return') return { kind: 'key', name: 'enter', ctrl, alt: meta, shift };
  if (text && !ctrl && !meta) return { kind: 'text', text };
  return { kind: 'key', name, ctrl, alt: meta, shift };
}

/** Turns what the terminal sends into keys, pastes and mouse events, however it is split. Returns the way to stop. */
export function readInput(stdin: NodeJS.ReadableStream, listener: InputListener): () => void {
  const parser = createInputParser();
  let timer: NodeJS.Timeout | undefined;
  // Before raw mode, the terminal turns Enter into Ctrl+J. What was typed then is the first thing read, and at once.
  let isTypedAhead = true;
  setImmediate(() => setImmediate(() => (isTypedAhead = false)));
  const emit = (bytes: string) => listener(decode(bytes), bytes);
  const flush = () => {
    const bytes = parser.flushPendingEscape();
    if (bytes) emit(bytes);
  };
  const onData = (chunk: string) => {
    clearTimeout(timer);
    const bytes = isTypedAhead ? chunk.replace(/\n$/, '\r') : chunk;
    isTypedAhead = false;
    for (const event of parser.push(bytes)) {
      if (typeof event !== 'string') listener({ kind: 'paste', text: event.paste }, event.paste);
      else if (event.startsWith('\x1b')) emit(event);
      else event.match(/[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+/g)?.forEach(emit);
    }
    if (parser.hasPendingEscape()) timer = setTimeout(flush, chunk.endsWith('\x1b') ? ESCAPE_MS : SEQUENCE_MS);
  };
  stdin.setEncoding('utf8');
  stdin.on('data', onData);
  return () => {
    clearTimeout(timer);
    stdin.off('data', onData);
  };
}
