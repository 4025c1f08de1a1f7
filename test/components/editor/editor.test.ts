import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { edit, editorOf } from '../../../components/editor/editor.ts';
import { fieldRow, layOut, moveRow } from '../../../components/editor/layout.ts';
import { CHARACTERS, expectSound, seeded } from '../text/support.ts';
import { keysOf } from './support.ts';

const after = (script: string) => keysOf(script).reduce((editor, key) => edit(editor, key) ?? editor, editorOf());
const shown = ({ text, caret }) => `${text.slice(0, caret)}|${text.slice(caret)}`;

test.each([
  ['ac<left>b', 'ab|c'],
  ['a👩‍👩‍👧<backspace>', 'a|'],
  ['🇯🇵🇫🇷<left><backspace>', '|🇫🇷'],
  ['e\u0301x<home><delete>', '|x'],
  ['one two.three<alt+b><alt+b>', 'one |two.three'],
  ['one two<ctrl+a><alt+f>', 'one| two'],
  ['one a/b <ctrl+w>', 'one |'],
  ['one a/b<alt+backspace>', 'one a/|'],
  ['one two<home><alt+d>', '| two'],
  ['a<ctrl+j>b<shift+enter>c<ctrl+u><ctrl+u>', 'a\nb|'],
  ['a<alt+enter>b<home><left><ctrl+k>', 'a|b'],
  ['one two<ctrl+w><ctrl+w>x<ctrl+y>', 'xone two|'],
  ['one two<ctrl+_>', 'one|'],
  ['one<ctrl+u><ctrl+_>', 'one|'],
  ['<backspace><left><ctrl+w><ctrl+_><delete>', '|'],
])('%j gives %j', (script, expected) => {
  expect(shown(after(script))).toBe(expected);
});

test('a paste loses its CRs and control codes, and a field keeps it on one line', () => {
  const paste = { kind: 'paste', text: 'a\r\nb\rc\x1b[2J\n' } as const;
  expect(edit(editorOf(), paste)?.text).toBe('a\nb\nc\n');
  expect(edit(editorOf(), paste, { oneLine: true })?.text).toBe('a b c');
});

test('the caret counts wide characters', () => {
  expect(layOut(after('ab漢字<left>'), 20).caret).toEqual({ row: 0, column: 4 });
  expect(layOut(after('one two three'), 9)).toEqual({ rows: ['one two ', 'three'], caret: { row: 1, column: 5 } });
});

test('Up keeps its column across a short row, and stops at the top', () => {
  const top = moveRow(moveRow(editorOf('漢字漢字\na\nabcd'), -1, 20), -1, 20);
  expect(shown(top)).toBe('漢字|漢字\na\nabcd');
  expect(moveRow(top, -1, 20)).toBeUndefined();
});

test('a field scrolls to its caret, and can mask a secret', () => {
  expect(fieldRow(editorOf('abcdefgh'), 5)).toEqual({ row: 'efgh', column: 4 });
  expect(fieldRow(editorOf('key'), 9, { masked: true })).toEqual({ row: '•••', column: 3 });
});

test('after any keys the caret is between characters and in the box, and undo leads back to nothing', async () => {
  const chords =
    'left right backspace delete home end alt+b alt+f alt+d ctrl+w ctrl+u ctrl+k ctrl+y ctrl+j alt+backspace';
  const keys = keysOf([...CHARACTERS, '\t', ...chords.split(' ').map((chord) => `<${chord}>`)].join(''));
  const segmenter = new Intl.Segmenter();
  const script = fc.array(fc.constantFrom(...keys), { maxLength: 40, size: 'max' });
  await fc.assert(
    fc.property(script, fc.integer({ min: 5, max: 20 }), (pressed, width) => {
      let editor = pressed.reduce((state, key) => edit(state, key), editorOf());
      expect(segmenter.segment(`${editor.text}\n`).containing(editor.caret)?.index).toBe(editor.caret);
      const { rows, caret } = layOut(editor, width);
      const field = fieldRow(editor, width);
      expectSound([...rows, field.row], width);
      expect(Math.max(caret.column, field.column)).toBeLessThan(width);
      for (const _ of pressed) editor = edit(editor, keysOf('<ctrl+_>')[0]);
      expect(editor.text).toBe('');
    }),
    seeded,
  );
});
