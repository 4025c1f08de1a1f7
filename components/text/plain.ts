import { printable } from '../../src/core/text.ts';
import { wrap } from './wrap.ts';

/** Controls, invisible and reordering characters, blanks that only look like a space, and the mark of a wrapped row. */
const HIDDEN = /(?![\n\t ]|(?<=\p{Emoji_Presentation}|[\u2600-\u27bf])\ufe0f)[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{DI}\u2800↳]/gu;

/** Spells out what `printable` would drop and what the eye would miss, for text that the user must approve. */
export const revealed = (untrusted: string): string =>
  untrusted.replace(HIDDEN, (character) => {
    const code = character.codePointAt(0) ?? 0;
    return `‹U+${code.toString(16).toUpperCase().padStart(4, '0')}›`;
  });

export const plainRows = (untrusted: string, width: number): string[] => wrap(printable(untrusted), width);
