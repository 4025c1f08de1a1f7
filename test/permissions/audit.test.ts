import { readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createAudit } from '../../src/permissions/audit.ts';
import { scratch } from '../support/scratch.ts';

const record = { conversation: 'c1', tool: 'bash', what: 'ls\npwd', by: 'read-only', sandboxed: true, outcome: 'ok' };
const ran = (audit, command = record.what) =>
  audit({ name: 'bash', input: { command } }, { allowed: true, by: 'read-only', sandboxed: true }, 'ok');

test('each call is one private line, and the log stays bounded', () => {
  const file = join(scratch(), 'state/audit.jsonl');
  const audit = createAudit(file, 'c1', expect.unreachable);
  ran(audit);
  ran(audit, 'x'.repeat(100_000));
  const [first, second, ...rest] = readFileSync(file, 'utf8').trim().split('\n');
  expect(JSON.parse(first)).toEqual({ ...record, version: 1, time: expect.stringMatching(/^\d{4}-.*Z$/) });
  expect([second.length < 5000, rest]).toEqual([true, []]);
  truncateSync(file, 11_000_000);
  ran(audit);
  expect(statSync(`${file}.1`).size).toBe(11_000_000);
  expect(statSync(file)).toMatchObject({ size: first.length + 1, mode: 0o100600 });
});

test('a log that cannot be written warns once', () => {
  const warnings = [];
  const audit = createAudit(join(scratch({ state: '' }), 'state/audit.jsonl'), 'c1', (message) =>
    warnings.push(message),
  );
  ran(audit);
  ran(audit);
  expect(warnings).toEqual([expect.stringContaining('audit log')]);
});
