import { expect, test } from 'vitest';
import { textOf } from '../../src/core/message.ts';
import { attachments } from '../../src/files/attachments.ts';
import { latin1, toolsIn } from './tools.ts';

const files = { 'a.ts': 'code', 'a b': 'spaced', 'src/x': '', 'example.com': 'no', 'bad.png': latin1('\x89PNG\r\n') };

test.each(['@a.ts', 'see @a.ts.', '(@a.ts), and @./a.ts', "@a.ts's type", '看@a.ts，谢谢', '@a.ts:12', '`@a.ts`'])(
  'attaches the file once for: %s',
  async (message) => {
    const t = toolsIn(files);
    expect(textOf(await attachments(message, t))).toBe(`Attached ${t.at('a.ts')}:\n1\tcode`);
  },
);

test.each([
  'none',
  'me@example.com',
  '@Component()',
  '@ alone',
  '@src.old',
  '@src/y',
  '@...',
  '@../missing',
  '@\0',
  `@${'x'.repeat(9999)}`,
])('leaves a mention that names nothing as text (%#)', async (message) =>
  expect(await attachments(message, toolsIn(files))).toEqual([]),
);

test('takes quoted names and folders, says what fails, and counts as reading', async () => {
  const t = toolsIn(files);
  const content = await attachments('@"a b" @src @bad.png', t);
  expect(textOf(content)).toMatch(
    /1\tspaced\n.*src:\n\(folder, 1 item\)\nx\n.*bad.png could not be attached: The image/,
  );
  await t.write('a b', 'new');
  expect(String(t.bytes('a b'))).toBe('new');
});
