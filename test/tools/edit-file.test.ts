import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdit } from '../../src/files/edit.ts';
import { latin1, toolsIn, utf16be, utf16le } from '../files/tools.ts';

test.each([
  ['bytes that are not UTF-8', latin1('# f\xfcr\nretries=3\n'), '=3', '=5', latin1('# f\xfcr\nretries=5\n')],
  ['a BOM', '\ufeffa\nb', 'a', 'x', '\ufeffx\nb'],
  ['one BOM when the model repeats it', '\ufeffa\nb', '\ufeffa', '\ufeffx', '\ufeffx\nb'],
  ['CRLF', 'a\r\nb\r\nc\r\nd\r\n', 'b\nc', 'x\ny\nz', 'a\r\nx\r\ny\r\nz\r\nd\r\n'],
  ['CRLF on a last line with no ending', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['CRLF when a match starts with an ending', 'a\r\nb\r\nc', '\nb', '', 'a\r\nc'],
  ['LF when the model sends CRLF', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
  ['the ending of each neighbour', 'a\nb\r\nc\nd\r\n', 'b', 'b\nx', 'a\nb\r\nx\r\nc\nd\r\n'],
  ['mixed endings inside a match', 'a\nb\r\nc\nd', 'a\nb\nc\nd', 'a\nx\nb\nc\nd', 'a\nx\r\nb\r\nc\nd'],
  ['dollar signs', 'a', 'a', "cost $$ and $& and $' and $1", "cost $$ and $& and $' and $1"],
  ['UTF-16LE', utf16le('名\r\nb'), '名\nb', '😀\nc', utf16le('😀\r\nc')],
  ['UTF-16BE', utf16be('名\r\nb'), '名\nb', '😀\nc', utf16be('😀\r\nc')],
])('keeps %s', async (_, before, from, to, after) => {
  const t = toolsIn({ f: before });
  await t.edit('f', from, to);
  expect(t.bytes('f')).toEqual(Buffer.from(after));
});

test('changes no byte outside the match, in any file', async () => {
  const side = fc.array(fc.constantFrom(0, 10, 13, 97, 0xc3, 0xa9, 0xfc)).map((bytes) => Buffer.from(bytes));
  const property = fc.property(side, side, (head, tail) => {
    const around = (text) => Buffer.concat([head, Buffer.from(text), tail]);
    expect(applyEdit(around('<x\r\ny>'), { old_string: '<x\ny>', new_string: '<é\n>' }).bytes).toEqual(
      around('<é\r\n>'),
    );
  });
  await fc.assert(property, { seed: 2, numRuns: 300 });
});

test('an ambiguous edit shows where the matches are, and replace_all takes them all', async () => {
  const t = toolsIn({ f: 'x = 1\r\ny\nx = 2\n', g: 'aaa' });
  await expect(t.edit('f', 'x', 'z')).rejects.toThrow(/2 times.*\n1\tx = 1\n3\tx = 2$/);
  await expect(t.edit('g', 'aa', 'b')).rejects.toThrow('2 times');
  await t.edit('f', 'x', '#\nx', true);
  expect(String(t.bytes('f'))).toBe('#\r\nx = 1\r\ny\n#\nx = 2\n');
});

test('a failed edit shows the closest text', async () => {
  const t = toolsIn({ f: '}\nfunction sum(a, b) {\n\treturn a + b;\n}\nconst limit = 10;\n' });
  await expect(t.edit('f', 'function sum(a, b) {\n  return a + b;', '')).rejects.toThrow(
    /2\tfunction.*\n3\t\treturn a \+ b;$/,
  );
  await expect(t.edit('f', 'const limit = 100', '')).rejects.toThrow(/is:\n5\tconst limit = 10;$/);
});

test('names the cause of an edit that makes no sense', async () => {
  const t = toolsIn({ f: 'a', empty: '' });
  await expect(t.edit('empty', 'a', 'b')).rejects.toThrow('the file is empty');
  await expect(t.edit('f', '', 'x')).rejects.toThrow('old_string is empty');
  await expect(t.edit('f', 'a', 'a')).rejects.toThrow('the same');
  await expect(t.edit('g', 'a', 'b')).rejects.toThrow('does not exist');
});

test('the preview is the diff, with true line numbers, and writes nothing', async () => {
  const content = Array.from({ length: 100 }, (_, index) => `line ${index + 1}\r\n`).join('');
  const t = toolsIn({ f: content });
  const view = await t.tool('edit_file').preview({ path: 'f', old_string: 'line 50', new_string: 'x' });
  const lines = [' line 47', ' line 48', ' line 49', '-line 50', '+x', ' line 51', ' line 52', ' line 53'];
  expect(view).toEqual({
    kind: 'diff',
    summary: '+1 -1',
    files: [{ path: 'f', hunks: [{ oldStart: 47, newStart: 47, lines }] }],
  });
  expect(String(t.bytes('f'))).toBe(content);
});
