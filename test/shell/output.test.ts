import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clean } from '../../src/shell/clean.ts';
import { Emulator } from '../../src/shell/emulator.ts';
import { Output } from '../../src/shell/output.ts';
import { pruneOutput } from '../../src/shell/saved.ts';
import { watchForStatus } from '../../src/shell/script.ts';
import { Transcript } from '../../src/shell/transcript.ts';
import { scratch } from '../support/scratch.ts';

test('within a line, the cleaner agrees with a real emulator', async () => {
  const pieces = ['a', 'bc', 'def', '\r', '\b', '\r\n', '\x1b[K', '\x1b[1K', '\x1b[2K', '\x1b[3G', '\x1b[2D', '\x1b[C'];
  const decorations = [
    '\x1b[1;31m',
    '\x1b]0;title\x07',
    '\x1b]8;;https://example.com\x1b\\',
    '\x1b(B',
    '\x1b[?25l',
    '\x07',
  ];
  const tidy = (text) => text.replace(/ +$/gm, '').trimEnd();
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, ...decorations), { maxLength: 25, size: 'max' }), async (parts) => {
      const emulator = new Emulator({ columns: 120, rows: 30 }, 0);
      await emulator.write(parts.join(''));
      expect(tidy(clean(parts.join('')))).toBe(tidy(emulator.draw(String).plain.join('\n')));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('the exit status is found, and nothing else is lost, wherever the output is split', () => {
  const stream = 'a\x1b[1mb\x1b]99\x07\x1b]123;42\x07c';
  for (let cut = 0; cut <= stream.length; cut++) {
    const seen = { text: '', status: undefined };
    const filter = watchForStatus(
      '123',
      (text) => (seen.text += text),
      (status) => (seen.status = status),
    );
    filter(stream.slice(0, cut));
    filter(stream.slice(cut));
    expect(seen).toEqual({ text: 'a\x1b[1mb\x1b]99\x07c', status: 42 });
  }
});

test('an endless line is saved whole, with no secret or character split', () => {
  const transcript = new Transcript(scratch(), (text) => text.replaceAll('sk-fake-key-123', '[key]'));
  const unit = 'sk-fake-key-123 \x1b[1m😀';
  const characters = [...unit.repeat(20_000)];
  for (let at = 0; at < characters.length; at += 997) transcript.write(characters.slice(at, at + 997).join(''));
  transcript.end();
  expect(readFileSync(transcript.save().path, 'utf8') === '[key] 😀'.repeat(20_000)).toBe(true);
});

test('a progress bar that is redrawn for ever stays one line', () => {
  const transcript = new Transcript(scratch(), String);
  for (let step = 0; step <= 30_000; step++) transcript.write(`\rstep ${step}`);
  expect(transcript.read()).toBe('step 30000');
});

test('a folder that cannot be written costs only the file', () => {
  const transcript = new Transcript(join(scratch({ file: '' }), 'file/folder'), String);
  transcript.write(`${'line\n'.repeat(20_000)}last`);
  expect(transcript.read()).toMatch(/could not be saved[\s\S]*last$/);
});

test('pruning removes old output and the oldest beyond the total, and nothing else', async () => {
  const ageInDays = {
    'a/output-00000001.txt': 8,
    'b/output-00000002.txt': 2,
    'b/output-00000003.txt': 1,
    'b/notes': 9,
  };
  const root = scratch(Object.fromEntries(Object.keys(ageInDays).map((name) => [name, '12345'])));
  for (const [name, days] of Object.entries(ageInDays))
    utimesSync(join(root, name), 0, Date.now() / 1000 - days * 86_400);
  const left = () => readdirSync(root, { recursive: true }).sort();
  await pruneOutput(join(root, 'b'));
  expect(left()).toEqual(['b', 'b/notes', 'b/output-00000002.txt', 'b/output-00000003.txt']);
  await pruneOutput(join(root, 'b'), 9);
  expect(left()).toEqual(['b', 'b/notes', 'b/output-00000003.txt']);
});

test('plain lines are drawn alike when a read ends between CR and LF, and need no emulator', async () => {
  const output = new Output({ outputDir: scratch(), drawn: true, mask: String }, () => {});
  output.write('one\r\ntwo\r');
  expect(await output.draw()).toMatchObject({ plain: ['one', 'two'], cursor: { row: 1, column: 0 } });
  expect(output.emulator).toBeUndefined();
  output.write('\nthree');
  expect(await output.draw()).toMatchObject({ plain: ['one', 'two', 'three'], cursor: { row: 2, column: 5 } });
});
