import { expect, test } from 'vitest';
import { callIn } from '../../src/shell/waiting.ts';

test.runIf(process.platform === 'linux' && process.arch === 'x64').each([
  ['reads the keyboard', '0 0x0 0x7ffd 0x1 0x0 0x0 0x0 0x7ffc 0x7f12\n', { call: 'read', first: 0, second: 0x7ffd }],
  ['has just ended', '', undefined],
  ['runs', 'running\n', undefined],
  ['is blocked outside a call', '-1 0x7ffc 0x7f12\n', undefined],
])('the call of a thread that %s', (_, line, call) => {
  expect(callIn(line)).toEqual(call);
});
