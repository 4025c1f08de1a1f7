import { expect, test } from 'vitest';
import { permissionsCommand } from '../../src/commands/permissions.ts';
import { setup } from '../permissions/setup.ts';

const show = async () => {};

test('/permissions adds and removes rules, which count at once', async () => {
  const { gate, outcome } = setup({ rules: { allow: ['bash(make *)'] } });
  const { run } = permissionsCommand(gate.rules);
  await run('deny bash(ls *)', { show });
  expect(await outcome('ls')).toBe('refused');
  await run('remove bash(ls *)', { show });
  expect(await outcome('ls')).toBe('runs');
  await expect(run('allow npm test', { show })).rejects.toThrow('"npm test"');
  await expect(run('remove bash(make *)', { show })).rejects.toThrow('settings file');
});

test('/permissions lists the rules, and removes the chosen one after a yes', async () => {
  const { gate } = setup();
  gate.rules.add('allow', 'host(example.com)');
  const pick = async (_title, items) => items.find(({ label }) => label === 'allow host(example.com)')?.value;
  await permissionsCommand(gate.rules).run('', { pick, ask: async () => ({ key: 'y' }) });
  expect(gate.rules.all()).toEqual([]);
});
