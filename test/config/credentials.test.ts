import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openCredentials } from '../../src/config/credentials.ts';
import { scratch } from '../support/scratch.ts';

test('keys are saved for the user alone, beside those that another window saved', async () => {
  const folder = join(scratch(), 'new');
  const [first, second] = [openCredentials(folder), openCredentials(folder)];
  expect(second.keys()).toEqual({});
  await first.save('openai', 'one');
  await second.save('groq', 'two');
  expect(JSON.parse(readFileSync(first.file, 'utf8'))).toEqual({ version: 1, keys: { openai: 'one', groq: 'two' } });
  expect(statSync(first.file).mode & 0o777).toBe(0o600);
});

test('a file from an editor is read, and saving makes it private', async () => {
  const credentials = openCredentials(
    scratch({ 'credentials.json': '\ufeff{"version": 1,\r\n"keys": {"a": "b"}}\r\n' }),
  );
  expect(credentials.keys()).toEqual({ a: 'b' });
  await credentials.save('c', 'd');
  expect(statSync(credentials.file).mode & 0o777).toBe(0o600);
});

test.each(['{"keys": sk-secret', '{"version": 2, "keys": {"a": "sk-secret"}}'])(
  '%s is named, not quoted and not replaced',
  async (content) => {
    const credentials = openCredentials(scratch({ 'credentials.json': content }));
    expect(credentials.keys).toThrow(credentials.file);
    await expect(credentials.save('a', 'b')).rejects.toThrow(/^(?!.*sk-secret)Cannot read/);
    expect(readFileSync(credentials.file, 'utf8')).toBe(content);
  },
);
