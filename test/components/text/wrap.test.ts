import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { characterWidth, isNarrow } from '../../../components/text/cells.ts';
import { plainRows, revealed } from '../../../components/text/plain.ts';
import { unstyled } from '../../../components/text/styles.ts';
import { fit, width, wrap } from '../../../components/text/wrap.ts';
import { CHARACTERS, expectSound, seeded, textOf } from './support.ts';

const CODES = ['1', '2', '22', '31', '39', '0', '', '38;5;208', '1;48;2;0;1;0', '4:3', '4:0'].map((c) => `\x1b[${c}m`);
const styled = textOf([...CHARACTERS, ...CODES, '\t', '\n']);
const columns = fc.integer({ min: 1, max: 30 });

test('rows fit and close their styles, whatever the text', async () => {
  await fc.assert(
    fc.property(styled, columns, (text, size) => {
      expectSound([...wrap(text, size), ...wrap(text, size, 'anywhere'), fit(text, size)], size);
    }),
    seeded,
  );
});

test('wrapping loses nothing but the spaces that it breaks at', async () => {
  await fc.assert(
    fc.property(textOf([...CHARACTERS, ...CODES]), fc.integer({ min: 4, max: 30 }), (text, size) => {
      expect(unstyled(wrap(text, size, 'anywhere').join(''))).toBe(unstyled(text));
      expect(unstyled(wrap(text, size).join('')).replaceAll(' ', '')).toBe(unstyled(text).replaceAll(' ', ''));
      expect(width(text)).toBe(stringWidth(text));
    }),
    seeded,
  );
});

test('the quick paths agree with Ink on the width of a character', () => {
  const wrong = [];
  for (let code = 0x20; code < 0x10000; code += code < 0x3100 ? 1 : 37) {
    const character = String.fromCharCode(code);
    if ((isNarrow(character) ? 1 : characterWidth(character)) !== stringWidth(character)) wrong.push(code.toString(16));
  }
  expect(wrong).toEqual([]);
});

test('breaks at spaces, between ideographs, and inside a word only when it must', () => {
  expect(wrap('one two three', 7)).toEqual(['one two', 'three']);
  expect(wrap('ab 漢字漢字', 7)).toEqual(['ab 漢字', '漢字']);
  expect(wrap('  abcdefgh\n\nx', 6)).toEqual(['  abcd', 'efgh', '', 'x']);
  expect(wrap('a\tb漢\tc', 20)).toEqual(['a   b漢 c']);
});

test('a style carries over to the next row and the next line', () => {
  expect(wrap('\x1b[31mab cd\nef\x1b[0m g', 4)).toEqual([
    '\x1b[31mab\x1b[39m',
    '\x1b[31mcd\x1b[39m',
    '\x1b[31mef\x1b[39m g',
  ]);
});

test('fit crops with an ellipsis and never splits a character', () => {
  expect(fit('abcd', 4)).toBe('abcd');
  expect(fit('abcde', 4)).toBe('abc…');
  expect(fit('👩‍👩‍👧👩‍👩‍👧👩‍👩‍👧', 4)).toBe('👩‍👩‍👧…');
});

test('plain rows carry no control code', () => {
  expect(plainRows('a\x1b]52;c;aGk=\x07\x1b[2J\x1b[31mb\r\x08\u202ec', 20)).toEqual(['abc']);
});

test('revealing spells out hidden characters and leaves ordinary text', () => {
  expect(revealed('a\r\x1b[8m\u200b\u202e\xa0\u{e0041}\ufe0f')).toBe(
    'a‹U+000D›‹U+001B›[8m‹U+200B›‹U+202E›‹U+00A0›‹U+E0041›‹U+FE0F›',
  );
  expect(revealed('é 漢\t❤️\n')).toBe('é 漢\t❤️\n');
});
