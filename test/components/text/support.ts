import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { expect } from 'vitest';
import { Pen, SGR } from '../../../components/text/styles.ts';

export const seeded = { seed: 4, numRuns: 300 };

export const CHARACTERS = [
  ...'ab Z9.é漢字한ｱ👍',
  '  ',
  'e\u0301',
  '👩‍👩‍👧',
  '🇯🇵',
  '❤️',
  '1️⃣',
  '👍🏽',
  'कि',
  '\u0301',
  '\u200d',
];

export const textOf = (parts: string[], maxLength = 60) =>
  fc.array(fc.constantFrom(...parts), { maxLength, size: 'max' }).map((chosen) => chosen.join(''));

/** Each row fits, holds no control code but SGR, and leaves no style open. */
export function expectSound(rows: string[], width: number) {
  for (const row of rows) {
    const pen = new Pen();
    for (const [, parameters] of row.matchAll(SGR)) pen.apply(parameters);
    const faults = [stringWidth(row) > width, /[\x00-\x1f\x7f-\x9f\u202e]/.test(row.replace(SGR, '')), pen.closing];
    if (faults.some(Boolean)) expect.fail(`${JSON.stringify(row)} in ${width} columns: ${JSON.stringify(faults)}`);
  }
}
