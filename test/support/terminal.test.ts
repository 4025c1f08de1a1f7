import { expect, test } from 'vitest';
import { Terminal } from './terminal.ts';

const bash = (script: string) => new Terminal('bash', ['-c', script], { columns: 40, rows: 5 });

test('shows cells, colours and the cursor as a terminal would', async () => {
  const terminal = bash(String.raw`printf 'old\r\e[1;38;5;208m漢\e[0m🙂!\e[?25l'; exit 3`);
  expect(await terminal.exited).toEqual({ code: 3, signal: 0 });
  expect(terminal.text()).toBe('漢🙂!');
  expect(terminal.cells()[0]?.[0]).toMatchObject({ text: '漢', width: 2, foreground: 208, bold: true });
  expect(terminal.cursor).toEqual({ column: 5, row: 0, visible: false });
});

test('passes on keys and a new size', async () => {
  const terminal = bash('read name; echo "$name has $(stty size)"');
  terminal.resize(50, 7);
  await terminal.submit('Ada');
  expect(await terminal.waitFor(/has \d+ \d+/)).toBe('Ada\nAda has 7 50');
});

test('a wait never sees half of a frame', async () => {
  const terminal = bash(String.raw`printf '\e[?2026hfirst'; sleep 0.1; printf ' second\e[?2026l'; read`);
  expect(await terminal.waitFor('first')).toBe('first second');
});

test('a wait that fails shows the screen', async () => {
  await expect(bash('echo goodbye').waitFor('hello')).rejects.toThrow(/ended while waiting for hello.*\ngoodbye/);
  const stuck = bash('echo stuck; read');
  await stuck.waitFor('stuck');
  await expect(stuck.waitFor('hello', 1)).rejects.toThrow(/Timed out.*\nstuck/);
});
