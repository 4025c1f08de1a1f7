import { characterAt } from '../text/cells.ts';

/** The label that stands in the draft for a large paste. The caret treats it as one character. */
export const FOLD = /\[Paste \d+: \d+ (?:lines|characters)\]/g;

export const foldLabel = (number: number, text: string): string => {
  const lines = text.trimEnd().split('\n').length;
  return `[Paste ${number}: ${lines > 1 ? `${lines} lines` : `${text.length} characters`}]`;
};

/** Moves an offset that lies inside a fold to one of its edges. */
export function outsideFolds(text: string, offset: number, edge: 'start' | 'end'): number {
  for (const { 0: label, index } of text.matchAll(FOLD)) {
    if (index < offset && offset < index + label.length) return edge === 'start' ? index : index + label.length;
  }
  return offset;
}

export const lineStart = (text: string, caret: number): number => text.slice(0, caret).lastIndexOf('\n') + 1;

export function lineEnd(text: string, caret: number): number {
  const newline = text.indexOf('\n', caret);
  return newline < 0 ? text.length : newline;
}

export const next = (text: string, caret: number): number => caret + characterAt(text, caret).length;

/** Characters can only be told apart reading forwards, so this reads from the start of the line. */
export function previous(text: string, caret: number): number {
  let start = lineStart(text, Math.max(0, caret - 1));
  for (let end = next(text, start); end < caret; end = next(text, end)) start = end;
  return start;
}

/** Letters and digits, and whatever is neither ASCII nor punctuation, which keeps a character with its marks. */
export const WORD = /[^\s!-/:-@[-^`{-~\u2010-\u2027\u3001-\u3011\uff01-\uff0f\uff1a-\uff1f]/;
export const NOT_SPACE = /\S/;

export function wordStart(text: string, caret: number, word: RegExp): number {
  let at = caret;
  while (at > 0 && !word.test(text.charAt(at - 1))) at--;
  while (at > 0 && word.test(text.charAt(at - 1))) at--;
  return previous(text, Math.min(at + 1, caret));
}

export function wordEnd(text: string, caret: number): number {
  let at = caret;
  while (at < text.length && !WORD.test(text.charAt(at))) at = next(text, at);
  while (at < text.length && WORD.test(text.charAt(at))) at = next(text, at);
  return at;
}
