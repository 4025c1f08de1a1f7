import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startProgram } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { bash, call, resultsIn, serve, stateFiles, wordsIn } from '../support/served.ts';
import { keys } from '../support/terminal.ts';

const lines = (count: number) => Array.from({ length: count }, (_, index) => `line ${index + 1}.`);
const list = (count: number) => `- ${lines(count).join('\n- ')}\n\n`;
const CLEARS = /\x1b\[[0-3]?J|\x1bc/g;

test('while 400 lines stream into 80x20, nothing is cleared or scrolled, and the cursor stays on the caret', async () => {
  const server = await serve([{ text: `${list(400)}never sent`, chunk: 24, delayMs: 1, fault: 'stall' }]);
  const app = startProgram(['go'], { url: server.url, columns: 80, rows: 20 });
  await app.waitFor('• line');
  const drawn = app.raw.length;
  app.type(`ab漢字${keys.left}`);
  await app.waitFor(
    (text) => text.includes('› ab漢字') && text.includes('line 398.') && app.cursor.visible && app.cursor.row === 18,
  );
  expect(app.cursor).toEqual({ column: ' › ab'.length + 2, row: 18, visible: true });
  expect(app.raw.slice(drawn)).not.toMatch(CLEARS);
  expect(app.lines()[0]).toMatch(/^╭ Chat ─+╮$/);
});

test('after resizes during a stream, the screen is what a fresh start draws', async () => {
  const server = await serve([{ text: `${list(60)}${'漢字 and words '.repeat(30)}end.`, chunk: 8, delayMs: 2 }]);
  const options = { url: server.url, columns: 140, rows: 40 };
  const app = startProgram(['--mode', 'yolo'], options);
  app.type('typed ahead\r');
  await app.waitFor('• line');
  app.resize(50, 12);
  await app.waitFor(() => /^╭ Chat ─{42}╮/.test(app.lines()[0]) && app.lines()[11].includes('yolo'));
  app.resize(140, 40);
  await app.waitFor(/end\..*ready.*\$/s);
  await app.waitFor(() => app.cursor.visible);
  const panes = app.cells().slice(0, -1);
  await app.close();
  const fresh = startProgram(['-c', '--mode', 'yolo'], { ...options, cwd: app.cwd, home: app.home });
  await fresh.waitFor(/end\..*ready/s);
  expect(fresh.cells().slice(0, -1)).toEqual(panes);
});

test('keys typed before the first frame are kept, and a split paste is one draft that only Enter sends', async () => {
  const server = await serve(['Got it.']);
  const app = startProgram([], server);
  app.type('early ');
  await app.waitFor('› early');
  const paste = `\x1b[200~${lines(200).join('\r')}\x1b[201~`;
  for (const piece of [paste.slice(0, 900), paste.slice(900, -3), paste.slice(-3)]) {
    app.type(piece);
    await new Promise(setImmediate);
  }
  app.type(`${keys.shiftEnter}last\n`);
  await app.waitFor(/200 lines.*\n +last/);
  expect(server.requests).toEqual([]);
  app.type(keys.enter);
  await app.waitFor('Got it.');
  expect(wordsIn(server.requests[0])).toContain(`early ${lines(200).join('\n')}\nlast`);
});

test('Ctrl+C stops a command, gives back the queued message, and the conversation goes on', async () => {
  const server = await serve([bash('echo started $((1+1)); sleep 300'), 'Going on.']);
  const app = startProgram(['--mode', 'yolo', 'go'], server);
  await app.waitFor('started 2');
  app.type('do less\r');
  await app.waitFor('queued do less');
  expect(app.title).toMatch(/^● /);
  app.type(keys.ctrl('c').repeat(3));
  await app.waitFor(/■ \$ echo.*\n › do less\n ○ ready/s);
  app.type(keys.enter);
  await app.waitFor('Going on.');
  expect(server.rejections).toEqual([]);
});

test('Ctrl+T types into a command at the visible size, and a password reaches neither model nor disk', async () => {
  const script = `read -s -p 'Password: ' p; echo; echo "size $(stty size)"; read -p 'Name? ' n; echo "$n has \${#p} letters"`;
  const server = await serve([bash(script), 'Signed in.']);
  const app = startProgram(['--mode', 'yolo', 'go'], { url: server.url, columns: 100, rows: 20 });
  await app.waitFor('to type the password');
  app.type(keys.ctrl('t'));
  await app.waitFor('your keys go to the command');
  expect(app.emulator.modes.mouseTrackingMode).toBe('none');
  app.type('hunter2\r');
  await app.waitFor(/size 17 96.*\n│ Name\? /);
  app.type('Ada');
  await app.waitFor((text) => text.includes('Name? Ada') && app.cursor.visible && app.cursor.row === 3);
  expect(app.cursor.column).toBe('│ Name? Ada'.length);
  app.type(keys.enter);
  await app.waitFor('Signed in.');
  expect(resultsIn(server.requests[1])[0]).toContain('Ada has 7 letters');
  await app.close();
  expect(JSON.stringify([app.raw, server.requests, stateFiles(app.home)])).not.toContain('hunter2');
});

test('a job that fails while the agent is idle is marked, and reported once', async () => {
  const command = 'until [ -e fail ]; do sleep 0.05; done; exit 3';
  const app = startProgram(['--mode', 'yolo', 'go'], await serve([call('bash', { command, background: true }), 'Up.']));
  await app.waitFor(/Up\..*ready.*1 job/s);
  writeFileSync(join(app.cwd, 'fail'), '');
  const text = await app.waitFor(/✗ \$ until.*Job 1 failed \(exit 3\)/s);
  expect(text.match(/Job 1 failed/g)).toHaveLength(1);
});

const CODE = 'Run this:\n\n```sh\nmake  all\n```';

test('with no clipboard helper, /copy says that it only asked, and Ctrl+O frees the mouse and the text', async () => {
  const app = startProgram(['go'], { url: (await serve([CODE])).url, env: { SSH_CONNECTION: 'yes', NO_COLOR: '1' } });
  await app.waitFor(/make {2}all.*ready/s);
  app.type('/copy\r');
  await app.waitFor('Asked the terminal to copy 5 lines');
  expect(app.raw).toContain(`\x1b]52;c;${btoa(CODE)}\x07`);
  expect(app.emulator.modes.mouseTrackingMode).toBe('vt200');
  app.type(keys.ctrl('o'));
  await app.waitFor((text) => /^Run this:$/m.test(text) && !/[│╭╰]/.test(text));
  expect(app.emulator.modes.mouseTrackingMode).toBe('none');
  expect(app.raw).not.toMatch(/\x1b\[(3|4|9|10)[0-8][;m]/);
});

test('/copy code hands a code block to the clipboard helper, and Ctrl+G the draft to the editor', async () => {
  const bin = scratch();
  const script = (name: string, body: string) => writeFileSync(join(bin, name), `#!/bin/sh\n${body}`, { mode: 0o755 });
  for (const helper of ['wl-copy', 'pbcopy']) script(helper, `cat > "${bin}/clipboard"`);
  script('editor', `printf 'More? '; read more; { echo " $more"; cat "${bin}/clipboard"; } >> "$2"`);
  const env = { PATH: `${bin}:${process.env.PATH}`, WAYLAND_DISPLAY: 'none', EDITOR: 'editor --wait' };
  const app = startProgram(['go'], { url: (await serve([CODE])).url, env });
  await app.waitFor(/make {2}all.*ready/s);
  app.type('/copy code\r');
  await app.waitFor('Copied 1 line');
  app.type(`draft${keys.ctrl('g')}`);
  await app.waitFor('More?');
  expect(app.isAlternate).toBe(false);
  app.type('edited\r');
  await app.waitFor(/╭ Chat.*\n › draft edited\n +make {2}all\n/s);
});
