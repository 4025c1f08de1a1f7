import { expect, test } from 'vitest';
import { modeCommand } from '../../src/commands/mode.ts';

test('/mode switches by name or from a list, and to yolo only after a yes', async () => {
  const modes = ['auto'];
  const { run } = modeCommand({ mode: () => modes.at(-1), setMode: (mode) => modes.push(mode) });
  await run(' Plan ', {});
  await run('', { pick: async () => 'ask' });
  await run('', { pick: async () => undefined });
  await run('yolo', { ask: async () => ({ key: 'n' }) });
  expect(modes).toEqual(['auto', 'plan', 'ask']);
  await run('yolo', { ask: async () => ({ key: 'y' }) });
  expect(modes.at(-1)).toBe('yolo');
  await expect(run('fast', {})).rejects.toThrow('plan, ask, auto, yolo');
});
