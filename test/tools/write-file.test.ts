import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { replacePath } from '../../src/files/disk.ts';
import { latin1, toolsIn, utf16le } from '../files/tools.ts';

test('creates missing folders, and takes ~ for home', async () => {
  const t = toolsIn();
  await t.write('~/a/b', 'x\r\n');
  expect(fs.readFileSync(`${t.home}/a/b`, 'utf8')).toBe('x\r\n');
  expect(t.tool('write_file').effects({ path: 'a/../b' })).toEqual([{ kind: 'write', path: t.at('b') }]);
});

test('replaces only what the model has read as it now is', async () => {
  const t = toolsIn({ f: 'one' });
  await t.edit('f', 'one', 'two');
  await expect(t.write('f', 'x')).rejects.toThrow('not read');
  await t.read('f');
  fs.writeFileSync(t.at('f'), 'six');
  await t.edit('f', 'i', 'a');
  await expect(t.write('f', 'x')).rejects.toThrow('has changed');
  await t.read('f');
  await t.edit('f', 'a', 'o');
  await t.write('f', 'x');
  await t.write('f', 'y');
  t.seen.forget();
  await expect(t.write('f', 'z')).rejects.toThrow('not read');
  expect(String(t.bytes('f'))).toBe('y');
});

test.each([
  ['a BOM and CRLF', '\ufeffa\r\n', 'x\ny\n', '\ufeffx\r\ny\r\n'],
  ['exactly one BOM', '\ufeffa', '\ufeffx', '\ufeffx'],
  ['UTF-16', utf16le('a\r\n'), '名\n', utf16le('名\r\n')],
])('keeps %s', async (_, before, content, after) => {
  const t = toolsIn({ f: before });
  await t.read('f');
  await t.write('f', content);
  expect(t.bytes('f')).toEqual(Buffer.from(after));
});

test('refuses to write back the marks that stood for bytes that are not UTF-8', async () => {
  const t = toolsIn({ f: latin1('f\xfcr') });
  await expect(t.write('f', (await t.read('f')).slice(2))).rejects.toThrow('would be lost');
});

test('keeps the mode, symbolic links and hard links', async () => {
  const t = toolsIn({ f: 'old', g: 'longer' });
  fs.chmodSync(t.at('f'), 0o777);
  fs.symlinkSync('f', t.at('link'));
  fs.symlinkSync('new/target', t.at('dangling'));
  fs.linkSync(t.at('g'), t.at('twin'));
  await t.read('f');
  await t.write('link', 'new');
  await t.write('dangling', 'made');
  await t.edit('g', 'longer', 'less');
  expect(['f', 'new/target', 'twin'].map((name) => String(t.bytes(name)))).toEqual(['new', 'made', 'less']);
  expect(fs.statSync(t.at('f')).mode & 0o777).toBe(0o777);
  expect(fs.readlinkSync(t.at('link'))).toBe('f');
});

test('refuses what is not a writable file', async () => {
  const t = toolsIn({ 'd/f': 'a' });
  fs.chmodSync(t.at('d/f'), 0o444);
  fs.symlinkSync('loop', t.at('loop'));
  execFileSync('mkfifo', [t.at('pipe')]);
  await expect(t.edit('d/f', 'a', 'b')).rejects.toThrow('read-only');
  await expect(t.write('d', '')).rejects.toThrow('a folder');
  await expect(t.write('new/', '')).rejects.toThrow('a folder');
  await expect(t.write('pipe', '')).rejects.toThrow('a pipe');
  await expect(t.write('loop', '')).rejects.toThrow('symbolic links');
  await expect(t.write('d/f/g', '')).rejects.toThrow('not a directory');
});

test('a write that fails half way leaves the old file and no other', () => {
  const t = toolsIn({ f: 'whole' });
  const fail = (draft) => {
    fs.writeFileSync(draft, 'ha');
    throw new Error('disk full');
  };
  expect(() => replacePath(t.at('f'), fail)).toThrow('disk full');
  expect([fs.readdirSync(t.cwd), String(t.bytes('f'))]).toEqual([['f'], 'whole']);
});

test('the diff of a total rewrite is bounded and still counts every line', async () => {
  const lines = (word) => Array.from({ length: 20_000 }, (_, index) => `${word} ${index}\n`).join('');
  const t = toolsIn({ f: lines('old') });
  await t.read('f');
  const { view } = await t.write('f', lines('new'));
  expect([view.summary, view.files[0].note]).toEqual(['+20000 -20000', '39000 lines not shown']);
});
