import * as fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { loadCount, onHighlighterLoaded } from '../../../components/text/lazy.ts';
import { markdownRows, markdownStream } from '../../../components/text/markdown.ts';
import { unstyled } from '../../../components/text/styles.ts';
import { theme } from '../../../components/text/theme.ts';
import { CHARACTERS, expectSound, seeded, textOf } from './support.ts';

// Test files share their modules, and these tests watch libraries load.
vi.hoisted(() => vi.resetModules());

const drawn = (source: string, width = 40) => markdownRows(source, width).map(unstyled);

beforeAll(async () => {
  markdownRows('`a`\n```ts\na', 40);
  await vi.waitUntil(() => loadCount() === 2, 20_000);
});

const REPLY = `# The fix

Months are **zero-based in \`Date\`**, so see [the docs](https://example.com) and *try again* today.

1. First step, which is long enough to wrap around
   - nested
   - [x] done
2. Second
   \`\`\`ts
   const month = 1;
   \`\`\`

> quoted
> twice

| Name | Count |
|------|------:|
| 漢字 | 1 |
| longer | 200 |

---
Done.
`;

test('draws headings, emphasis, links, lists, code, quotes, tables and rules', () => {
  expect(drawn(REPLY)).toEqual([
    'The fix',
    '',
    'Months are zero-based in Date, so see',
    'the docs (https://example.com) and try',
    'again today.',
    '',
    '1. First step, which is long enough to',
    '   wrap around',
    '   ◦ nested',
    '   ☑ done',
    '2. Second',
    '     const month = 1;',
    '',
    '│ quoted',
    '│ twice',
    '',
    'Name    Count',
    '──────  ─────',
    '漢字        1',
    'longer    200',
    '',
    '─'.repeat(40),
    'Done.',
  ]);
});

test('CRLF reads like LF', () => {
  expect(markdownRows(REPLY.replaceAll('\n', '\r\n'), 40)).toEqual(markdownRows(REPLY, 40));
});

test.each([
  'use snake_case_names and Array<string> & co',
  'about ~5 or ~/a and ~/b, 2 * 3 * 4',
  'run a | b, then c',
  'see https://example.com/a_b_c?x=1&y=2',
  '<div>kept</div>',
  'C:\\Users\\me',
  '42',
  'edit __init__.py',
  '#1 is fine',
])('leaves %j as it is', (source) => {
  expect(drawn(source, 80)).toEqual([source]);
});

test('a character reference cannot spell a control code', () => {
  expectSound(markdownRows('a &#27;[2J &#x9b; [b](x&#27;]0;y&#7;) `&#27;`', 80), 80);
  expect(drawn('a &amp; b &lt; c')).toEqual(['a & b < c']);
});

test('a list nests under a number with two spaces as with three', () => {
  expect(drawn('1. a\n  - b\n    - c\n  - d')).toEqual(['1. a', '   ◦ b', '     • c', '   ◦ d']);
});

test('a longer fence holds a shorter one', () => {
  expect(drawn('````\n```\n# a\n```\n````\nb')).toEqual(['  ```', '  # a', '  ```', '', 'b']);
});

test('a table wraps its widest column, and becomes a list when that is not enough', () => {
  const table = 'a | b\n--|--\n`x\\|y` | one two three four';
  expect(drawn(table, 16)).toEqual(['a    b', '───  ───────────', 'x|y  one two', '     three four']);
  expect(drawn(table, 12)).toEqual(['a · b', '', 'a: x|y', 'b: one two', 'three four']);
});

test('highlighting follows a comment across lines', () => {
  const rows = markdownRows('```ts\n/* a\nconst\n*/\n// b\nconst\n```', 40);
  expect(rows[1]).toBe(`  ${theme.muted('const')}`);
  expect(rows[4]).toBe(`  ${theme.keyword('const')}`);
});

test('code is plain until its grammar has loaded, and then a stream draws it again', async () => {
  const stream = markdownStream(40);
  expect(stream('```py\npass\n')).toEqual(['  pass']);
  await new Promise<void>((resolve) => onHighlighterLoaded(resolve));
  expect(stream('```py\npass\n')).toEqual([`  ${theme.keyword('pass')}`]);
});

test('while a reply streams, no row goes away, only the last two change, and no mark shows', () => {
  const stream = markdownStream(40);
  let before: string[] = [];
  for (let length = 1; length <= REPLY.length; length++) {
    const rows = stream(REPLY.slice(0, length));
    expect(rows.length, REPLY.slice(0, length)).toBeGreaterThanOrEqual(before.length);
    const settled = before.slice(0, -2);
    // A table's columns widen as its rows arrive.
    const seen = REPLY.slice(0, length).endsWith('|\n') ? (row) => row.replace(/[ ─]/g, '') : (row) => row;
    expect(rows.slice(0, settled.length).map(seen)).toEqual(settled.map(seen));
    expect(unstyled(rows.join())).not.toMatch(/[*`#|]/);
    before = rows;
  }
  expect(before).toEqual(markdownRows(REPLY, 40));
});

test('a table shows each row once it is whole', () => {
  expect(markdownStream(40)('|a|b|\n|-|-|\n|1|2|\n|3').map(unstyled)).toEqual(['a   b', '──  ──', '1   2']);
});

test('a long table streams once its columns are fixed', () => {
  const rows = markdownStream(40)(`|a|b|\n|-|-|\n${'|1|2|\n'.repeat(50)}|3`);
  expect(rows).toHaveLength(52);
});

test('a very long paragraph keeps its words, its emphasis and its full rows', () => {
  const rows = drawn('some **bold words** here '.repeat(400).trim());
  expect(rows.join(' ')).toBe('some bold words here '.repeat(400).trim());
  expect(rows.slice(0, -1).filter((row) => row.length < 35)).toEqual([]);
});

test('a very long line of code keeps every character', () => {
  const code = 'a = "漢👍 *b*";  '.repeat(500);
  expect(
    drawn(`\`\`\`\n${code}`)
      .map((row) => row.slice(2))
      .join(''),
  ).toBe(code);
});

test('deep nesting stays within the width', () => {
  expectSound(markdownRows(`${'> - '.repeat(5000)}a\n${'*a '.repeat(3000)}\n${'['.repeat(5000)}`, 20), 20);
});

test('a stream starts again when its source is replaced', () => {
  const stream = markdownStream(40);
  stream('one\ntwo\n');
  expect(stream('six\nten\nend')).toEqual(['six', 'ten', 'end']);
});

test('any source gives sound rows, and the same rows however it is split', async () => {
  const marks = [
    '\n',
    '\n',
    '\n',
    '\n\n',
    '# ',
    '- ',
    '1. ',
    '> ',
    '```',
    '```ts\n',
    '`',
    '**',
    '_',
    '[a](b)',
    '\t',
    '---',
  ];
  const source = textOf(
    [...CHARACTERS, ...marks, '|', '\n|a|b|\n|-|-|\n', '<br>', '\x1b[2J', '\r', 'ab '.repeat(300)],
    40,
  );
  await fc.assert(
    fc.property(source, fc.integer({ min: 1, max: 50 }), fc.integer({ min: 2, max: 9 }), (text, width, frames) => {
      const whole = `${text}\n\n`;
      const stream = markdownStream(width);
      for (let frame = 1; frame < frames; frame++)
        expectSound(stream(whole.slice(0, (whole.length * frame) / frames)).slice(-4), width);
      expect(stream(whole, true)).toEqual(markdownRows(whole, width));
      expectSound(markdownRows(text, width), width);
    }),
    { ...seeded, numRuns: 100 },
  );
});
