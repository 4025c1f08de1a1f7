import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createHistory } from '../../../components/editor/history.ts';
import { scratch } from '../../support/scratch.ts';

const save = { save: true };

async function saved(file: string) {
  const history = createHistory(file);
  await history.load();
  return history.entries();
}

test('two agents share one private file, past a torn line and without repeats', async () => {
  const file = join(scratch(), 'state/history.jsonl');
  const [one, two] = [createHistory(file), createHistory(file)];
  one.add('a', save);
  two.add('b\nc', save);
  appendFileSync(file, '\nnull\n{"version":1,"te');
  one.add('d', save);
  two.add('a', save);
  two.add('cleared', { save: false });
  expect(await saved(file)).toEqual(['b\nc', 'd', 'a']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a file saved with a BOM and CRLF reads the same', async () => {
  const folder = scratch({ history: '\ufeff{"version":1,"text":"a"}\r\n\r\n{"version":1,"text":"b"}\r\n' });
  expect(await saved(join(folder, 'history'))).toEqual(['a', 'b']);
});

test('the oldest messages go once two files are full', async () => {
  const file = join(scratch(), 'history');
  for (const run of 'abc') {
    const history = createHistory(file);
    for (let index = 0; index < 12; index++) history.add(`${run}${index}`.padEnd(90_000), save);
    await history.load();
  }
  expect(new Set((await saved(file)).map((text) => text[0]))).toEqual(new Set('c'));
});

test('history works for this run when its file cannot be written', async () => {
  const history = createHistory(join(scratch({ file: '' }), 'file/history'));
  history.add('a', save);
  await history.load();
  expect(history.entries()).toEqual(['a']);
});
