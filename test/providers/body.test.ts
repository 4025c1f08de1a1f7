import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { BodyEncoder } from '../../src/providers/body.ts';

test('each body is its plain JSON, whatever was written before it', async () => {
  // Few items, of like lengths, so that bodies often share some in the same and in other places.
  const item = fc.constantFrom({ a: 1 }, { a: 2 }, { a: 10 }, { é: '漢🙂' }, { text: 'x'.repeat(300) }, 'word', null);
  const field = fc.oneof(item, fc.constant(undefined), fc.array(item, { maxLength: 6 }));
  const body = fc.record({ model: field, tools: field, messages: field }, { requiredKeys: [] });
  const plain = fc.property(fc.array(body, { minLength: 2, maxLength: 8 }), (bodies) => {
    const encoder = new BodyEncoder();
    for (const each of bodies) expect(encoder.encode(each).toString()).toBe(JSON.stringify(each));
  });
  await fc.assert(plain, { seed: 1, numRuns: 1000 });
});

test('a message that the last body held in the same place is not turned into JSON again', () => {
  let conversions = 0;
  const message = { toJSON: () => `converted ${++conversions}` };
  const encoder = new BodyEncoder();
  encoder.encode({ system: [{ text: 'a' }], messages: [message] });
  const next = encoder.encode({ system: [{ text: 'a' }], messages: [message, 'more'] });
  expect(JSON.parse(next.toString()).messages).toEqual(['converted 1', 'more']);
});
