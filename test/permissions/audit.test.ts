import { readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createAudit } from '../../src/permissions/audit.ts';
import { scratch } from '../support/scratch.ts';

const record = { conversation: 'c1', tool: 'bash', what: 'ls\npwd', by: 'read-only', sandboxed: true, outcome: 'ok' };

test('each call is one private line, and the log stays bounded', () => {
  const file = join(scratch(), 'state/audit.jsonl');
  const audit = createAudit(file);
  audit(record);
  audit({ ...record, what: 'x'.repeat(100_000) });
  const [first, second, ...rest] = readFileSync(file, 'utf8').trim().split('\n');
  expect(JSON.parse(first)).toEqual({ ...record, version: 1, time: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect([second.length < 5000, rest]).toEqual([true, []]);
  truncateSync(file, 11_000_000);
  audit(record);
  expect(statSync(`${file}.1`).size).toBe(11_000_000);
  expect(statSync(file)).toMatchObject({ size: first.length + 1, mode: 0o100600 });
});

test('a log that cannot be written warns once', () => {
  const warnings = [];
  const audit = createAudit(join(scratch({ state: '' }), 'state/audit.jsonl'), (message) => warnings.push(message));
  audit(record);
  audit(record);
  expect(warnings).toEqual([expect.stringContaining('audit log')]);
});
