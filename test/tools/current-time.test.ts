import { expect, test } from 'vitest';
import { currentTime, describeTime } from '../../src/tools/current-time.ts';

test.each([
  ['UTC', '2027-01-05T18:30:00+00:00 (Tuesday, UTC)'],
  ['Asia/Kolkata', '2027-01-06T00:00:00+05:30 (Wednesday, Asia/Kolkata)'],
  ['America/New_York', '2027-01-05T13:30:00-05:00 (Tuesday, America/New_York)'],
])('tells the time in %s', (zone, text) => expect(describeTime(new Date('2027-01-05T18:30Z'), zone)).toBe(text));

test('tells the present by default, and names a zone that it does not know', async () => {
  const start = Date.now();
  const told = Date.parse((await currentTime.run({})).content.split(' ')[0]);
  expect(told).toBeGreaterThan(start - 1000);
  expect(told).toBeLessThanOrEqual(Date.now());
  await expect(currentTime.run({ timezone: 'Mars/Base' })).rejects.toThrow('Unknown timezone "Mars/Base"');
});
