import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { onHighlighterLoaded } from '../../../components/text/lazy.ts';
import { unstyled } from '../../../components/text/styles.ts';
import { theme } from '../../../components/text/theme.ts';
import { viewRows } from '../../../components/text/view.ts';
import { CHARACTERS, expectSound, seeded, textOf } from './support.ts';

// Test files share their modules, and these tests watch libraries load.
vi.hoisted(() => vi.resetModules());

const diff = (...lines: string[]) => ({
  kind: 'diff',
  files: [{ path: 'a.ts', hunks: [{ oldStart: 9, newStart: 9, lines }] }],
});
const drawn = (view, width = 40, options = {}) => viewRows(view, width, options).map(unstyled);

test('a file with a note is named, even when it is the only one', () => {
  const files = [{ ...diff('+one').files[0], note: 'created' }];
  expect(drawn({ kind: 'diff', files })).toEqual(['a.ts  created', ' 9 + one']);
});

test('a diff numbers its lines and marks the changed words', async () => {
  const view = diff(' one', '-new Date(y, month)', '+new Date(y, index)', '+two', ' end');
  expect(drawn(view)).toEqual([
    ' 9   one',
    '10 - new Date(y, month)',
    '10 + new Date(y, index)',
    '11 + two',
    '12   end',
  ]);
  await new Promise<void>((resolve) => onHighlighterLoaded(resolve));
  expect(viewRows(view, 40)[2]).toContain(`(y, ${theme.selected('index')})`);
  expect(viewRows(diff('-alpha beta', '+gamma delta'), 40).join()).not.toContain('\x1b[7m');
});

test("a file's note stands beside its path, where it cannot pass for one of its lines", () => {
  const view = diff('+a');
  view.files[0].note = 'will be changed';
  expect(drawn(view, 40, { reveal: true })).toEqual(['a.ts  will be changed', ' 9 + a']);
});

test('a question shows a changed line ending, but not the CR of every line', () => {
  expect(drawn(diff('-a\r', '+b\r'), 40, { reveal: true })).toEqual(['a.ts', ' 9 - a', ' 9 + b']);
  expect(drawn(diff('-a\r', '+a'), 40, { reveal: true })).toEqual(['a.ts', ' 9 - a‹U+000D›', ' 9 + a']);
});

test('a question shows every character of a command, and tells a wrapped row from a new line', () => {
  const view = { kind: 'text', text: 'echo a \x1b]0;b\x07\n↳ ls' };
  expect(drawn(view, 20, { reveal: true })).toEqual(['echo a ‹U+001B›]0;b‹', '↳ U+0007›', '‹U+21B3› ls']);
});

test('a terminal wraps, and crops when full screen', () => {
  const view = { kind: 'terminal', lines: ['\x1b[31mab cdef\x1b[0m'] };
  expect(viewRows(view, 4)).toEqual(['\x1b[31mab c\x1b[39m', '\x1b[31mdef\x1b[39m']);
  expect(drawn({ ...view, live: { id: 1, fullScreen: true } }, 4)).toEqual(['ab c']);
});

test('the last rows of a terminal are found without reading the earlier lines', () => {
  const lines = Object.defineProperty(['', 'abcdef', 'g'], 0, { get: () => expect.fail('read') });
  expect(drawn({ kind: 'terminal', lines }, 4, { last: 2 })).toEqual(['ef', 'g']);
});

test('a plan shows what is done', () => {
  const items = [
    { text: 'find the cause', status: 'completed' },
    { text: 'test', status: 'pending' },
  ];
  expect(drawn({ kind: 'plan', items }, 12)).toEqual(['☑ find the', '  cause', '☐ test']);
});

test('every view gives sound rows for any text', async () => {
  const hostile = textOf(
    [...CHARACTERS, '\t', '\n', '\r', '\x1b', '\x1b[31m', '\x1b[2J', '\x9b', '\x1b]0;', '\x07', '\u202e'],
    30,
  );
  await fc.assert(
    fc.property(hostile, hostile, fc.integer({ min: 1, max: 30 }), fc.boolean(), (a, b, width, reveal) => {
      const views = [
        { kind: 'text', text: a },
        { kind: 'text', text: a, markdown: true },
        { kind: 'terminal', lines: [a, b] },
        { kind: 'plan', items: [{ text: a, status: 'in_progress' }] },
        { kind: 'diff', files: [{ path: a, note: b, hunks: [] }, ...diff(`-${a}${b}`, `+${a}`).files] },
      ];
      for (const view of views) expectSound(viewRows(view, width, { reveal }), width);
    }),
    { ...seeded, numRuns: 100 },
  );
});

test('NO_COLOR takes the colours out of a terminal and a diff, and leaves bold', async () => {
  vi.stubEnv('NO_COLOR', '1');
  onTestFinished(() => void vi.unstubAllEnvs().resetModules());
  vi.resetModules();
  const { viewRows: colourless } = await import('../../../components/text/view.ts');
  expect(colourless({ kind: 'terminal', lines: ['\x1b[1;38;5;1;44ma\x1b[0m'] }, 9)).toEqual(['\x1b[1ma\x1b[22m']);
  expect(colourless(diff('+a'), 20).join()).not.toMatch(/\[3\dm/);
});
