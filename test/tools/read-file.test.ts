import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { RESULT_LIMIT } from '../../src/core/tool.ts';
import { WHOLE_FILE_LIMIT } from '../../src/files/disk.ts';
import { toolsIn, utf16be, utf16le } from '../files/tools.ts';

const picture = (width, height) => sharp({ create: { width, height, channels: 3, background: 'red' } });

test.each(['a\n名\n', 'a\n名', '\ufeffa\r\n名\r\n', utf16le('a\r\n名'), utf16be('a\n名')])(
  'reads a text the same however it was saved (%#)',
  async (f) => expect(await toolsIn({ f }).read('f')).toBe('1\ta\n2\t名'),
);

test('pages join up to the whole file', async () => {
  const lines = Array.from({ length: 5000 }, (_, index) => '名'.repeat(index % 90));
  const t = toolsIn({ f: `${lines.join('\n')}\n` });
  const rows = [];
  for (let offset = 1; offset;) {
    const page = await t.read('f', { offset });
    expect(page.length).toBeLessThanOrEqual(RESULT_LIMIT);
    rows.push(...page.match(/^\d+\t.*/gm));
    offset = Number(page.match(/offset=(\d+)/)?.[1]);
  }
  expect(rows).toEqual(lines.map((line, index) => `${index + 1}\t${line}`));
  expect(await t.read('f', { offset: 2, limit: 1 })).toBe('2\t名\n[More follows. Continue with offset=3.]');
  await expect(t.read('f', { offset: 5001 })).rejects.toThrow('the file has 5000 lines');
});

test('reads past an endless line in a file too large to hold', async () => {
  const t = toolsIn({ f: 'x'.repeat(20_000) });
  fs.truncateSync(t.at('f'), WHOLE_FILE_LIMIT);
  fs.appendFileSync(t.at('f'), '\nend');
  expect(await t.read('f')).toMatch(/^1\tx{10000} \[… line cut.*\n2\tend$/);
  await expect(t.edit('f', 'end', '')).rejects.toThrow('over 64 MB');
});

test('says what it finds where there is no text', async () => {
  const t = toolsIn({ empty: '', binary: Buffer.alloc(2048), 'd/a': '', 'd/e/b': '' });
  execFileSync('mkfifo', [t.at('pipe')]);
  expect(await t.read('empty')).toBe('(empty file)');
  expect(await t.read('binary')).toContain('a binary file of 2 KB');
  expect(await t.read('d')).toBe('(folder, 2 items)\na\ne/');
  await expect(t.read('missing')).rejects.toThrow('does not exist');
  for (const path of ['pipe', '/dev/zero']) await expect(t.read(path)).rejects.toThrow('a pipe, socket or device');
});

test.each([
  ['a wide PNG', () => picture(9000, 4).png(), ['png', 2000, 1]],
  ['a photo on its side', () => picture(30, 20).withMetadata({ orientation: 6 }).jpeg(), ['jpeg', 20, 30]],
  ['a WebP', () => picture(8, 8).webp(), ['png', 8, 8]],
  ['a GIF', () => picture(8, 8).gif(), ['png', 8, 8]],
])('sends %s as every service takes it', async (_, make, expected) => {
  const { content } = await toolsIn({ 'wrong.txt': await make().toBuffer() }).call('read_file', { path: 'wrong.txt' });
  const { format, width, height } = await sharp(Buffer.from(content[1].data, 'base64')).metadata();
  expect([format, width, height]).toEqual(expected);
  expect(content[1].mediaType).toBe(`image/${format}`);
  expect(content[1].data.length).toBeLessThan(5e6);
});

test.each(['png', 'jpeg'])('half a %s is an error', async (format) => {
  const whole = await picture(500, 500)[format]().toBuffer();
  await expect(toolsIn({ f: whole.subarray(0, whole.length / 2) }).read('f')).rejects.toThrow('cannot be decoded');
});
