import { printable } from '../../src/core/text.ts';
import { chord, type Key } from './key.ts';
import { lineEnd, lineStart, NOT_SPACE, next, outsideFolds, previous, WORD, wordEnd, wordStart } from './motion.ts';

const UNDO_STEPS = 200;

export interface Draft {
  text: string;
  /** An offset in `text`, always between two characters. */
  caret: number;
}

export interface Editor extends Draft {
  past: Draft[];
  /** What Ctrl+Y puts back. */
  killed: string;
  /** A run of typing is undone a word at a time, and a run of kills is yanked as one. */
  last?: 'type' | 'kill';
  /** The column that a run of Up and Down keeps to. */
  column?: number;
}

export const editorOf = (text = ''): Editor => ({ text, caret: text.length, past: [], killed: '' });

/** Typed or pasted text as a draft may hold it. */
export const normalised = (text: string): string => printable(text.replace(/\r\n?/g, '\n'));

/** The editor after a key, or undefined for a key that means nothing to it. */
export function edit(editor: Editor, key: Key, { oneLine = false } = {}): Editor | undefined {
  if (key.kind !== 'key') {
    const text = normalised(key.text);
    if (key.kind === 'text') return type(editor, oneLine ? text.replaceAll('\n', '') : text);
    return insert(editor, oneLine ? text.trim().replace(/\n+/g, ' ') : text);
  }
  const { text, caret } = editor;
  switch (chord(key)) {
    case 'left':
    case 'shift+left':
    case 'ctrl+b':
      return move(editor, previous(text, caret));
    case 'right':
    case 'shift+right':
      return move(editor, next(text, caret));
    case 'alt+b':
    case 'alt+left':
    case 'ctrl+left':
      return move(editor, wordStart(text, caret, WORD));
    case 'alt+f':
    case 'alt+right':
    case 'ctrl+right':
      return move(editor, wordEnd(text, caret));
    case 'home':
    case 'ctrl+a':
      return move(editor, lineStart(text, caret));
    case 'end':
    case 'ctrl+e':
      return move(editor, lineEnd(text, caret));
    case 'alt+<':
      return move(editor, 0);
    case 'alt+>':
      return move(editor, text.length);
    case 'backspace':
    case 'shift+backspace':
    case 'ctrl+h':
      return erase(editor, previous(text, caret));
    case 'delete':
    case 'ctrl+d':
      return erase(editor, next(text, caret));
    case 'ctrl+w':
      return kill(editor, wordStart(text, caret, NOT_SPACE));
    case 'alt+backspace':
    case 'ctrl+backspace':
      return kill(editor, wordStart(text, caret, WORD));
    case 'alt+d':
    case 'alt+delete':
    case 'ctrl+delete':
      return kill(editor, wordEnd(text, caret));
    // At the edge of a line these two take the newline, so that pressing again carries on.
    case 'ctrl+u':
      return kill(editor, Math.min(lineStart(text, caret), previous(text, caret)));
    case 'ctrl+k':
      return kill(editor, Math.max(lineEnd(text, caret), next(text, caret)));
    case 'ctrl+y':
      return insert(editor, editor.killed);
    case 'ctrl+_':
    case 'ctrl+-':
    case 'ctrl+shift+-':
    case 'ctrl+/':
      return { ...move(editor, caret), ...editor.past.at(-1), past: editor.past.slice(0, -1) };
    case 'shift+enter':
    case 'alt+enter':
    case 'ctrl+j':
      return oneLine ? undefined : insert(editor, '\n');
    default:
      return undefined;
  }
}

export function move(editor: Editor, to: number): Editor {
  const caret = outsideFolds(editor.text, to, to < editor.caret ? 'start' : 'end');
  return { ...editor, caret, last: undefined, column: undefined };
}

/** One step that undo takes back. */
export function replace(editor: Editor, start: number, end: number, inserted: string): Editor {
  const { text, caret, killed } = editor;
  if (start === end && inserted === '') return editor;
  const changed = text.slice(0, start) + inserted + text.slice(end);
  const after = start + inserted.length;
  return {
    text: changed,
    // What now stands before the caret may have joined what follows it into one character.
    caret: after === 0 ? 0 : next(changed, previous(changed, after)),
    past: [...editor.past.slice(1 - UNDO_STEPS), { text, caret }],
    killed,
  };
}

const insert = (editor: Editor, text: string) => replace(editor, editor.caret, editor.caret, text);

function type(editor: Editor, text: string): Editor {
  const typed = insert(editor, text);
  return { ...typed, past: editor.last === 'type' && text !== ' ' ? editor.past : typed.past, last: 'type' };
}

function spanTo(editor: Editor, to: number): [start: number, end: number] {
  const { caret } = move(editor, to);
  return [Math.min(caret, editor.caret), Math.max(caret, editor.caret)];
}

const erase = (editor: Editor, to: number) => replace(editor, ...spanTo(editor, to), '');

function kill(editor: Editor, to: number): Editor {
  const text = editor.text.slice(...spanTo(editor, to));
  if (text === '') return editor;
  const earlier = editor.last === 'kill' ? editor.killed : '';
  return { ...erase(editor, to), killed: to < editor.caret ? text + earlier : earlier + text, last: 'kill' };
}
