import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { hasNoClusters } from '../../patches/graphemes.js';
import { bundle } from '../../scripts/build/bundle.js';
import { readPatches } from '../../scripts/build/patches.js';
import { scratch } from '../support/scratch.ts';
import { Screen } from '../support/screen.ts';
import * as stock from './draw.tsx';

const ENTRY = join(import.meta.dirname, 'draw.tsx');
let patched: typeof stock;

beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), 'coding-agent-test-'));
  await bundle(ENTRY, folder);
  patched = createRequire(import.meta.url)(join(folder, 'main.cjs'));
  stock.chalk.level = patched.chalk.level = 3;
  return () => rmSync(folder, { recursive: true });
}, 60_000);

const WORDS = [
  'plain',
  ' ',
  '  ',
  '\n',
  '\t',
  '─│╭✓●',
  '漢字',
  'かな',
  '한글',
  'é',
  'e\u0301',
  '🙂',
  '👩‍💻',
  '❤️',
  '🇯🇵',
  '⚡',
  'a\u200bb',
];
const STYLES = ['1', '2', '22', '7', '27', '4', '31', '39', '44', '49', '0', '1;38;5;208', '48;2;10;20;30'];
const LINK = '\x1b]8;;https://example.com\x07link\x1b]8;;\x07';
const text = fc
  .array(fc.constantFrom(...WORDS, ...STYLES.map((style) => `\x1b[${style}m`), LINK), { maxLength: 12 })
  .map((parts) => parts.join(''));

const some = (props: Record<string, unknown[]>) =>
  fc.record(Object.fromEntries(Object.entries(props).map(([name, values]) => [name, fc.constantFrom(...values)])), {
    requiredKeys: [],
  });
const leaf = fc.record({
  text,
  props: some({ color: ['green', '#ff8800'], bold: [true], dimColor: [true], wrap: ['wrap', 'truncate'] }),
});
const box = (child: fc.Arbitrary<stock.Tree>) =>
  fc.record({
    children: fc.array(child, { minLength: 1, maxLength: 3 }),
    props: some({
      flexDirection: ['row', 'column'],
      width: [7, 12, 30],
      height: [3, 6],
      borderStyle: ['round', undefined],
      borderColor: ['cyan'],
      backgroundColor: ['blue', undefined, undefined],
      overflow: ['hidden', 'visible'],
      position: ['absolute', 'relative', 'relative'],
      marginLeft: [-3, 0, 0, 1],
      contentOffsetY: [0, 0, 1],
    }),
  });

async function cellsOf(frame: string, columns = 60, rows = 20) {
  const screen = new Screen(columns, rows);
  await screen.draw(frame.replaceAll('\n', '\r\n'));
  return screen.cells().map((row) => JSON.stringify(row));
}

test('patched and stock Ink draw the same cells, with CJK, emoji, colours, clipping and overlap', async () => {
  const sameCells = fc.property(box(fc.oneof(leaf, box(leaf))), async (tree) => {
    expect(await cellsOf(patched.draw(tree, 40))).toEqual(await cellsOf(stock.draw(tree, 40)));
  });
  const resetInColour = { props: {}, children: [{ text: '\x1b[0m漢', props: { color: 'green' } }] };
  await fc.assert(sameCells, { seed: 1, numRuns: 60, examples: [[resetInColour]] });
});

test('patched and stock Ink leave the same cells when they redraw the end of a row', async () => {
  const row = text.map((text) => text.replace(/[\n\t]/g, ''));
  const sameCells = fc.property(row, row, row, async (start, oldEnd, newEnd) => {
    const [before, after] = [oldEnd, newEnd].map((end) => `\x1b[2m${'─'.repeat(30)}\x1b[22m${start}${end}\x1b[0m`);
    const redrawn = (ink: typeof stock) => cellsOf(before + ink.lineUpdate(before, after, 200), 200, 1);
    expect(await redrawn(patched)).toEqual(await redrawn(stock));
  });
  await fc.assert(sameCells, { seed: 1, numRuns: 60 });
});

test('patched and stock libraries measure, wrap and slice text alike', async () => {
  const sameText = fc.property(text, fc.integer({ min: 1, max: 12 }), (text, width) => {
    expect(patched.stringWidth(text)).toBe(stock.stringWidth(text));
    expect(patched.wrapAnsi(text, width, { hard: true })).toBe(stock.wrapAnsi(text, width, { hard: true }));
    expect(patched.sliceAnsi(text, 1, width)).toBe(stock.sliceAnsi(text, 1, width));
  });
  await fc.assert(sameText, { seed: 1, numRuns: 200 });
});

test('every character that skips the segmenter stands alone and keeps its width', () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).filter(hasNoClusters);
  expect(characters).toEqual(expect.arrayContaining([...'a─漢']));
  const segmenter = new Intl.Segmenter();
  for (let start = 0; start < characters.length; start += 50) {
    const run = characters.slice(start, start + 50).join('');
    expect([...segmenter.segment(run)].length, run).toBe(run.length);
    expect(patched.stringWidth(run), run).toBe(stock.stringWidth(run));
  }
});

test.each([
  ['its text has changed', 'ink/build/ink.js', /must hold this once/],
  ['its file is gone', 'ink/build/gone.js', /is not in the bundle/],
])('the build fails when a patch no longer applies because %s', async (_, file, message) => {
  const patches = [...(await readPatches()), { name: 'old.patch.js', file, edits: [['no such text', '']] }];
  await expect(bundle(ENTRY, scratch(), { patches })).rejects.toThrow(message);
});
