import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { NOTHING_CARRIED, whyItMayWrite } from '../../src/permissions/bash/may-write.ts';
import { parseScript } from '../../src/permissions/bash/parse.ts';
import { scratch } from '../support/scratch.ts';

const PIECES = [
  ...[' ', ' ', '\n', '\r', '\t', ';', '&&', '|', '#', '\\', '\\\n', '"', "'", '`', '$', "$'", '$"', '!', '=', '*'],
  ...['$(', '(', ')', '${x', ':-', '#', '{', '}', '[', ']', '$[', '$((', '))', '<(', '<<E', "<<'E'", '<<-E', '\nE\n'],
  ...['echo ', 'x', 'touch m', '$(touch m)', '`touch m`', ';touch m;', '\ntouch m\n', '>m '],
];

test('bash writes nothing for any tangle of quoting that is judged read-only', async () => {
  const cwd = scratch();
  const tangles = await fc.sample(fc.array(fc.constantFrom(...PIECES), { minLength: 2, maxLength: 8 }), {
    seed: 1,
    numRuns: 150_000,
  });
  const passing = [...new Set(tangles.map((pieces) => `echo ${pieces.join('')}`))].filter(
    (command) =>
      /touch m|>m/.test(command) &&
      !whyItMayWrite(parseScript(command, { cwd, home: cwd, env: {}, carried: [] }), NOTHING_CARRIED),
  );
  expect(passing.length).toBeGreaterThan(1000);
  const writing = passing.filter((command) => {
    const folder = scratch();
    spawnSync('bash', ['-c', command], { cwd: folder, env: { PATH: '/usr/bin:/bin', HOME: folder }, timeout: 5000 });
    return existsSync(join(folder, 'm'));
  });
  expect(writing).toEqual([]);
});
