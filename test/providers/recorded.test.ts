import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { promptTokens } from '../../src/core/provider.ts';
import { callsOf, joined, setUp, WIRES } from './support.ts';

// Other people's recordings of real services. They are not ours to ship, so these tests run only where they are.
const FOLDER = resolve(import.meta.dirname, '../../../shared/data/streams');
const present = existsSync(FOLDER);
const files = present ? JSON.parse(readFileSync(join(FOLDER, 'index.json'), 'utf8')).files : [];

const STOPS = { max_tokens: 'length', length: 'length', incomplete: 'length', refusal: 'refusal' };
const ERRORS = {
  context_overflow: ['compact', /too long/],
  auth: ['none', /rejected the API key/],
  rate_limit: ['retry', /limiting the rate/],
  invalid_request: ['drop-thinking', /earlier thinking/],
};

async function splits(bytes: Buffer) {
  const places = fc.uniqueArray(fc.integer({ min: 1, max: bytes.length - 1 }), { minLength: 40, maxLength: 40 });
  const cuts = (await fc.sample(places, { seed: bytes.length, numRuns: 2 })).map((cut) => cut.sort((a, b) => a - b));
  return [[], ...cuts].map((cut) => ({ raw: [0, ...cut].map((start, index) => bytes.subarray(start, cut[index])) }));
}

describe.skipIf(!present)('recorded traffic', () => {
  test.each(files.filter(({ wire }) => wire))('$file is read alike, whole and split', async (recording) => {
    const { file, wire, expected } = recording;
    const script = await splits(readFileSync(join(FOLDER, file)));
    const { ask } = await setUp(wire, script);
    for (const _ of script) {
      const deltas = [];
      if (expected.error) {
        await expect(ask()).rejects.toThrow(expected.error.message.slice(0, 19));
        continue;
      }
      const reply = await ask(undefined, { deltas });
      const calls = expected.tool_calls.filter((call) => !call.truncated);
      expect([joined(reply.parts, 'text'), joined(deltas, 'text')]).toEqual([expected.text, expected.text]);
      expect(joined(reply.parts, 'thinking')).toBe(expected.reasoning_text);
      expect(reply.parts.some((part) => part.type === 'thinking' && part.native)).toBe(expected.reasoning_present);
      expect(/"(signature|data|encrypted_content)":"[^"]/.test(JSON.stringify(reply.parts))).toBe(
        expected.opaque_reasoning,
      );
      expect(callsOf(reply).map(({ id, name, input }) => ({ id, name, input }))).toEqual(
        calls.map(({ id, name, input }) => ({ id, name, input })),
      );
      const stop = expected.refusal ? 'refusal' : STOPS[expected.stop_reason];
      expect(reply.stop).toBe(stop ?? (calls.length ? 'calls' : 'end'));

      const { usage } = expected;
      const prompt = usage.prompt_tokens ?? usage.input_tokens;
      expect(promptTokens(reply.usage)).toBe(prompt);
      expect(reply.usage.output).toBe(usage.output_tokens ?? usage.total_tokens - prompt);
      expect(reply.usage.cacheRead).toBe(usage.prompt_tokens_details?.cached_tokens ?? 0);
      if (usage.cost) expect(reply.costUsd).toBe(usage.cost);
    }
  });

  test.each(files.filter(({ wire }) => !wire))('$file is understood on every wire', async (recording) => {
    const { file, http_status: status, expected } = recording;
    const [remedy, message] = ERRORS[expected.kind];
    for (const wire of WIRES) {
      const { ask, server } = await setUp(wire, [{ status, body: readFileSync(join(FOLDER, file), 'utf8') }]);
      await expect(ask()).rejects.toMatchObject({ remedy, message: expect.stringMatching(message) });
      expect(server.requests).toHaveLength(1);
    }
  });
});
