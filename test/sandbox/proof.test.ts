import { expect, test } from 'vitest';
import { prove } from '../../src/sandbox/proof.ts';
import { seatbeltArguments } from '../../src/sandbox/seatbelt.ts';
import { scratch } from '../support/scratch.ts';

const policy = { writable: [], readOnly: [], hidden: [], visible: [] };

test('the proof fails a sandbox that runs commands without confining them', async () => {
  const backend = { confine: () => ({ prefix: ['env'] }), ownLoopback: true, fix: 'mend it' };
  await expect(prove(backend, policy, scratch())).rejects.toMatchObject({
    message: 'The sandbox let a command write to a read-only folder.',
    fix: 'mend it',
  });
});

test('the proof passes on what a broken sandbox says', async () => {
  const backend = { confine: () => ({ prefix: ['sh', '-c', 'echo no namespaces >&2; exit 1'] }) };
  await expect(prove(backend, policy, scratch())).rejects.toThrow('cannot run a command: no namespaces');
});

test('the macOS profile lets deeper paths override, pins what leads to them, and holds no path itself', () => {
  const [, profile, ...parameters] = seatbeltArguments(
    { writable: ['/w")'], readOnly: ['/w")/.git/hooks'], hidden: ['/state'], visible: ['/state/output'] },
    '/t',
  );
  expect(profile).not.toContain('/w');
  const paths = Object.fromEntries(parameters.map((parameter) => parameter.split('=')));
  const rules = profile.replace(/\(param "(P\d+)"\)/g, (_, name) => paths[name]).split('\n');
  expect(rules.slice(-6, -1)).toEqual([
    '(allow file-read-data (subpath /w"))) (allow file-write* (subpath /w")))',
    '(deny file-read-data (subpath /state)) (deny file-write* (subpath /state))',
    '(allow file-read-data (subpath /state/output)) (deny file-write* (subpath /state/output))',
    '(allow file-read-data (subpath /w")/.git/hooks)) (deny file-write* (subpath /w")/.git/hooks))',
    '(deny file-write-unlink (literal /w")/.git))',
  ]);
});
