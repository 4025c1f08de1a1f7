import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { chord } from '../../components/editor/key.ts';
import { readInput } from '../../components/terminal/input.ts';
import { ALL_MODES, modeSwitch } from '../../components/terminal/modes.ts';

function read(...chunks: (string | Buffer)[]) {
  const stdin = new PassThrough();
  const events: unknown[] = [];
  readInput(stdin, (event) => events.push(event?.kind === 'key' ? chord(event) : event));
  for (const chunk of chunks) stdin.write(chunk);
  return new Promise<unknown[]>((resolve) => setImmediate(resolve, events));
}

test.each([
  ['\r', 'enter'],

  ['\x1b\r', 'alt+enter'],
  ['\x1b[13;2u', 'shift+enter'],
  ['\x1b[27;2;13~', 'shift+enter'],
  ['\x1b[99;5u', 'ctrl+c'],
  ['\x1b[99;69u', 'ctrl+c'],
  ['\x1b[Z', 'shift+tab'],
  ['\x1b[9;2u', 'shift+tab'],
  ['\x1b[1;5D', 'ctrl+left'],
  ['\x1b\x7f', 'alt+backspace'],
  ['\x1bb', 'alt+b'],
  ['\x1f', 'ctrl+_'],
  ['\x1b[<65;10;3M', { kind: 'mouse', action: 'wheel-down', x: 9, y: 2 }],
  ['\x1b[?1;2c', undefined],
])('%j is %j', async (bytes, expected) => {
  expect(await read(bytes)).toEqual([expected]);
});

test('a lone Esc arrives once no sequence follows it', async () => {
  const events = await read('\x1b');
  await vi.waitFor(() => expect(events).toEqual(['escape']));
});

test('LF is Ctrl+J, except at the end of what was typed before the program read the keyboard', async () => {
  expect(await read('\n\n')).toEqual(['ctrl+j', 'enter']);
  expect(await read('\n', '\n')).toEqual(['enter', 'ctrl+j']);
});

test('keys that arrive together are told apart', async () => {
  expect(await read('hi 漢\r\x03')).toEqual([{ kind: 'text', text: 'hi 漢' }, 'enter', 'ctrl+c']);
});

test('a paste is one event wherever its bytes are split', async () => {
  const text = 'one\r漢字\x03\x1b[A\r';
  const bytes = Buffer.from(`\x1b[200~${text}\x1b[201~\r`);
  const property = fc.property(fc.array(fc.nat(bytes.length), { maxLength: 8 }), async (cuts) => {
    const starts = [0, ...cuts.toSorted((a, b) => a - b)];
    const chunks = starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
    expect(await read(...chunks)).toEqual([{ kind: 'paste', text }, 'enter']);
  });
  await fc.assert(property, { seed: 1 });
});

test('modes are undone in the reverse of the order in which they were set, and only once', () => {
  const written: string[] = [];
  const setModes = modeSwitch((codes) => written.push(codes));
  setModes(ALL_MODES);
  setModes([]);
  setModes([]);
  const [on = [], off, again] = written.map((codes) => codes.match(/(?<=\[\?)\d+/g) ?? []);
  expect(on).toContain('1049');
  expect([off, again]).toEqual([on.toReversed(), undefined]);
});
