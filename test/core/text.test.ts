import { expect, test } from 'vitest';
import { printable } from '../../src/core/text.ts';

test.each([
  ['\x1b[1mbold\x1b[0m\ttab\n', 'bold\ttab\n'],
  ['\x1b]0;title\x07a\x1b]8;;https://example.com\x1b\\b', 'ab'],
  ['a\x07\u202eb\x9b2Jc\x1b', 'abc'],
  ['\x1b]never ends\n\x1b[1mkept\x07', ']never ends\nkept'],
])('of %j, only the words are printable', (text, words) => {
  expect(printable(text)).toBe(words);
});
