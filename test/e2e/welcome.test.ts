import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startProgram } from '../support/program.ts';
import { keys } from '../support/terminal.ts';

test('with no key, the welcome leads to a demo that says it is scripted, asks nothing and can be stopped', async () => {
  const app = startProgram([]);
  expect(await app.waitFor('Try the demo')).toContain('Enter a key');
  app.type(keys.enter);
  await app.waitFor('The model is a script');
  await app.waitFor('✓ write_file test.mjs');
  app.type(keys.ctrl('c'));
  await app.waitFor('To leave the demo');
  expect(readdirSync(app.cwd)).toEqual([]);
});

test('a prompt waits in the input box when the welcome is dismissed', async () => {
  const app = startProgram(['fix the build']);
  await app.waitFor('Try the demo');
  app.type(keys.escape);
  await app.waitFor('› fix the build');
});
