import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { setup } from './setup.ts';

const FILE = new URL('../../../shared/data/commands/commands.jsonl', import.meta.url);

/** In this sample, model-labelled: every command that can write or run code holds one of these, and no other does. */
const ACTS =
  /(^|&& |\n|=\. )(python3?|pytest|npm|npx|mv|cp|rm|mkdir|sed -i|git (add|checkout)|\.\/tests\/runtests\.py|cat <<\S+ >>?)( |$)/;

test.skipIf(!existsSync(FILE))('of 400 real commands, exactly those that only read run unasked', async () => {
  const commands = readFileSync(FILE, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).command);
  const acting = commands.filter((command) => ACTS.test(command));
  const reading = commands.filter((command) => !ACTS.test(command));
  expect([acting.length, reading.length]).toEqual([217, 183]);
  for (const sandbox of [true, false]) {
    const { exceptions } = setup({ sandbox });
    expect(await exceptions('asks', acting)).toEqual([]);
    expect(await exceptions('runs', reading)).toEqual([]);
  }
  expect(await setup({ mode: 'auto' }).exceptions('runs', commands)).toEqual([]);
});
