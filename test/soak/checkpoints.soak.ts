import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { contents, workspace } from '../checkpoints/workspace.ts';

test('undo brings back a repository of 30,000 files that one command deleted', { timeout: 300_000 }, async () => {
  const files = Array.from({ length: 30_000 }, (_, n) => [`src/${n % 50}/${n % 3000}/${n}.ts`, `${n}\n`.repeat(700)]);
  const w = workspace(Object.fromEntries(files));
  const digest = () =>
    createHash('sha256')
      .update(JSON.stringify(contents(w.cwd)))
      .digest('hex');
  const before = digest();
  w.say('go');
  await w.run('rm -r src');
  await w.undo();
  expect(digest()).toBe(before);
});
