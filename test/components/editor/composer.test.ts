import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { createComposer } from '../../../components/editor/composer.ts';
import { matchFiles } from '../../../components/editor/match.ts';
import { scratch } from '../../support/scratch.ts';
import { keysOf } from './support.ts';

const COMMANDS = ['model', 'mode', 'resume'].map((name) => ({ name, description: `About ${name}` }));

function start(files = {}, historyFile = join(scratch(), 'history')) {
  const sent: string[] = [];
  const cwd = scratch(files);
  const composer = createComposer({ historyFile, cwd, commands: () => COMMANDS, onSubmit: (text) => sent.push(text) });
  const labels = () => composer.store.getState().menu?.items.map((item) => item.label);
  return {
    ...composer,
    cwd,
    sent,
    labels,
    historyFile,
    press: (script: string) => keysOf(script).map(composer.handleKey),
    paste: (text: string) => composer.handleKey({ kind: 'paste', text }),
    offers: (expected: string[]) =>
      vi.waitFor(() => expect(labels()).toEqual(expected), { timeout: 20_000, interval: 5 }),
  };
}

test('Enter sends the draft, unless it is blank', () => {
  const box = start();
  box.press('<enter>a<ctrl+j>b<enter> <enter>');
  expect(box.sent).toEqual(['a\nb']);
});

test('keys that it has no use for are left to the screen', () => {
  const keys = '<tab><escape><ctrl+d><ctrl+c><ctrl+f><ctrl+g><ctrl+o><ctrl+t><ctrl+z><pageup><shift+tab>';
  expect(start().press(keys)).not.toContain(true);
});

test('a large paste is folded, moves and deletes as one character, and is sent whole', () => {
  const box = start();
  box.paste('$& line\r\n'.repeat(200));
  expect(box.store.getState().editor.text).toBe('[Paste 1: 200 lines]');
  box.press('<ctrl+w>');
  expect(box.text()).toBe('');
  box.press('<ctrl+y><left>a<right>b<enter>');
  expect(box.sent).toEqual([`a${'$& line\n'.repeat(200)}b`]);
});

test('Up moves within a draft, then through the history, and Down returns to the draft', () => {
  const box = start();
  box.press('one<enter>/mode<enter>a<ctrl+j>b');
  const texts = ['up', 'up', 'up', 'up', 'down', 'down'].map((key) => box.press(`<${key}>`) && box.text());
  expect(texts).toEqual(['a\nb', '/mode', 'one', 'one', '/mode', 'a\nb']);
});

test('Up brings back a cleared draft', () => {
  const box = start();
  box.press('draft');
  box.clear();
  expect(box.text()).toBe('');
  box.press('<up>');
  expect(box.text()).toBe('draft');
});

test('Ctrl+R searches earlier runs, and Esc leaves the draft as it was', async () => {
  const earlier = start();
  earlier.press('Fix one<enter>other<enter>fix two<enter>');
  const box = start({}, earlier.historyFile);
  await box.loadHistory();
  box.press('draft<ctrl+r>fix');
  expect(box.labels()).toEqual(['fix two', 'Fix one']);
  box.press('<escape>');
  expect(box.text()).toBe('draft');
  box.press('<ctrl+r>fix<ctrl+r><enter>');
  expect([box.text(), box.sent, box.isOpen()]).toEqual(['Fix one', [], false]);
});

test('Tab completes a command, Enter runs it, and an exact name comes first', () => {
  const box = start();
  box.press('/re<tab>');
  expect([box.text(), box.isOpen()]).toEqual(['/resume ', false]);
  box.press('<ctrl+u>/mode<enter>/mo<down><up><enter>/usr/bin<enter>');
  expect(box.sent).toEqual(['/mode', '/model', '/usr/bin']);
});

test('@ offers what .gitignore allows, and quotes a path with spaces', async () => {
  const box = start({ '.gitignore': 'dist\n', 'dist/notes.js': '', 'my docs/notes.md': '', '.git/notes': '' });
  box.press('see @nts');
  await box.offers(['my docs/notes.md']);
  box.press('<enter>');
  expect([box.text(), box.sent]).toEqual(['see @"my docs/notes.md" ', []]);
});

test('a folder leads on to its files, and a new file is found next time', async () => {
  const box = start({ 'a b/c.ts': '' });
  box.press('@a');
  await box.offers(['a b/', 'a b/c.ts']);
  box.press('<tab>');
  expect(box.text()).toBe('@"a b/');
  box.press('c');
  await box.offers(['a b/c.ts']);
  box.press('<tab>');
  expect(box.text()).toBe('@"a b/c.ts" ');
  writeFileSync(join(box.cwd, 'new.ts'), '');
  box.press('@new');
  await box.offers(['new.ts']);
});

test('Tab pressed before the matches arrive completes what was typed', async () => {
  const box = start({ 'a.ts': '', 'zebra.ts': '' });
  box.press('@');
  await box.offers(['a.ts', 'zebra.ts']);
  box.press('zeb<tab>');
  await vi.waitFor(() => expect(box.text()).toBe('@zebra.ts '), 20_000);
});

test('Enter sends a path that is typed in full, and an address opens no menu', async () => {
  const box = start({ 'a.ts': '' });
  box.press('@a.ts');
  await box.offers(['a.ts']);
  box.press('<enter>me@a');
  expect([box.sent, box.isOpen()]).toEqual([['@a.ts'], false]);
});

test('the best match is found among thousands of poor ones, whatever signs the query holds', async () => {
  const paths = Array.from({ length: 25_000 }, (_, index) => `d/a/t/e${index}.ts`);
  paths.push('packages/core/source/date.ts', 'app/[id]/(x)+^-\\.ts');
  expect((await matchFiles(paths, 'DATE', () => true))?.[0]).toBe('packages/core/source/date.ts');
  expect(await matchFiles(paths, 'dte', () => true)).toContain('packages/core/source/date.ts');
  expect(await matchFiles(paths, '[id](x)+^-\\', () => true)).toEqual(['app/[id]/(x)+^-\\.ts']);
});
