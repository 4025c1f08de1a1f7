import { expect, test } from 'vitest';
import { calculate } from '../../src/tools/calculate.ts';

const answer = async (expression) => (await calculate.run({ expression }, {})).content;

test.each([
  ['1024 * 768', '786432'],
  ['0.1 + 0.2', '0.3'],
  ['2 ** 1000 + 1', String(2n ** 1000n + 1n)],
  ['(10^300 + 1) % 7', String((10n ** 300n + 1n) % 7n)],
  ['10^319 + 1 == 10^319', 'false'],
  ['floor(10^40 - 0.5)', '9'.repeat(40)],
  ['2 / 3', '0.666666666666666666666666666667 (rounded)'],
  ['round(2.675, 2)', '2.68'],
  ['mean([1, 2, 6]) × sqrt(16)', '12'],
  ['2 inch to cm', '5.08 cm'],
])('works out %s', async (expression, result) => expect(await answer(expression)).toBe(result));

test.each([
  ['', 'empty'],
  ['1 +', 'Unexpected end'],
  ['1 / 0', 'no finite value'],
  ['9^9^9^9', 'digits'],
  ['2^2000 % 7', 'digits'],
  ['(1e300 m)^1e6', 'digits'],
  ['1e9!', 'takes too long'],
  ['tanh(-1e9)', 'takes too long'],
  ['combinations(1e9, 2)', 'takes too long'],
  ['1:1e9', 'one arithmetic expression'],
  ['zeros(1e9)', 'Unknown function'],
  ['evaluate("1")', 'Unknown function'],
  ['sqrt.constructor("return 1")', 'Unknown function'],
  ['f(x) = f(x)', 'one arithmetic expression'],
])('refuses %s', async (expression, cause) => await expect(answer(expression)).rejects.toThrow(cause));
