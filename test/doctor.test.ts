import { expect, test } from 'vitest';
import { runDoctor } from '../src/doctor.ts';
import { KEY, sources } from './providers/support.ts';
import { scratch } from './support/scratch.ts';
import { serve } from './support/served.ts';

async function doctor(env, { sandbox = { ok: true }, columns = 80 } = {}) {
  let report = '';
  const stdout = { isTTY: true, columns, rows: 24, write: (text) => (report += text) };
  const given = sources({ PATH: process.env.PATH, TERM: 'xterm', ...env });
  const code = await runDoctor({
    ...given,
    choice: {},
    paths: { cwd: scratch() },
    stdout,
    checkSandbox: async () => sandbox,
  });
  return { code, report };
}

test('a healthy set-up passes, and shows where the key is from but not the key', async () => {
  const { url } = await serve([{ text: 'OK then', chunk: 1, fault: 'stall' }]);
  const { code, report } = await doctor({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY });
  expect(report).toMatch(
    /^✓ key .*ANTHROPIC_API_KEY\n✓ model +claude-opus-5-6 .*\n✓ terminal.*\n✓ sandbox.*\n✓ git.*\n$/,
  );
  expect(report).not.toContain(KEY);
  expect(code).toBe(0);
});

test('every fault comes with its fix', async () => {
  const sandbox = { ok: false, reason: 'no bubblewrap', fix: 'Install bubblewrap.' };
  const { code, report } = await doctor({ PATH: scratch() }, { sandbox, columns: 30 });
  expect(report).toMatch(/✗ key .*Set ANTHROPIC_API_KEY.*at least 40x12.*Install bubblewrap.*apt install git/s);
  expect(code).toBe(1);
});

test('a key that the service rejects fails', async () => {
  const { url } = await serve([], { key: 'another' });
  const { code, report } = await doctor({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY });
  expect(report).toMatch(/✗ model .*rejected the API key/);
  expect(code).toBe(1);
});
