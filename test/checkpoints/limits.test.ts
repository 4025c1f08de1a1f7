import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FILE_LIMIT, IGNORED_FOLDER_LIMIT } from '../../src/checkpoints/limits.ts';
import { scratch } from '../support/scratch.ts';
import { COMMIT, contents, workspace } from './workspace.ts';

const copiesOf = ({ paths }) => join(paths.state, 'snapshots', fs.readdirSync(join(paths.state, 'snapshots'))[0]);
const age = (path) => fs.utimesSync(path, 0, 0);

test('the preview names all that cannot come back', async () => {
  const outside = scratch();
  const w = workspace({ 'node_modules/x/i.js': '', big: '', '.gitignore': 'big\nnode_modules' });
  fs.truncateSync(join(w.cwd, 'big'), FILE_LIMIT + 1);
  w.sh(`git init -q; mkfifo pipe; ln -s ${outside} out`);
  w.say('go');
  await w.run(`${COMMIT}; rm -r big node_modules`);
  await w.write('out/file', 'x');
  await w.write('.git/description', 'x');
  const { detail } = await w.undo();
  expect(detail).toContain('(over 10 MB): big');
  expect(detail).toContain('(dependencies or a cache): node_modules');
  expect(detail).toContain('(commits, branches and the index): .git, .git/description');
  expect(detail).toMatch(/\(outside the workspace\): .*file/);
  expect([w.read('out/file'), w.read('.git/description')]).toEqual(['x', 'x']);
});

test('never deletes what was only moved and has no copy', async () => {
  const w = workspace({ 'node_modules/x': 'only', big: '' });
  fs.truncateSync(join(w.cwd, 'big'), FILE_LIMIT + 1);
  w.say('go');
  await w.run('mv node_modules old; mkdir to; mv big to/big');
  await w.undo({ choose: () => true });
  expect([w.read('old/x'), fs.readdirSync(join(w.cwd, 'to'))]).toEqual(['only', ['big']]);
});

test('a large ignored folder is left out, at no cost to a small one', async () => {
  const built = Array.from({ length: IGNORED_FOLDER_LIMIT.files + 1 }, (_, index) => [`app/build/${index}`, '']);
  const w = workspace({
    ...Object.fromEntries(built),
    'app/.gitignore': '\ufeffbuild/\r\nlocal/\r\n',
    'app/local/a': '0',
  });
  w.say('go');
  await w.run('rm -r app');
  expect((await w.undo()).detail).toContain('(ignored by git, and too much to save): app/build');
  expect(w.read('app/local/a')).toBe('0');
});

test('in a home folder only the file tools are covered, and the user is told once', async () => {
  const home = scratch({ a: '0', b: '0' });
  const w = workspace({}, { cwd: home, home });
  w.say('go');
  await w.write('a', '1');
  await w.run('printf 1 > b');
  await w.run('true');
  expect(w.notices().match(/covers the file tools but not commands/g)).toHaveLength(1);
  await w.undo();
  expect(['a', 'b'].map(w.read)).toEqual(['0', '1']);
});

test.each(['before', 'during'])('a link swapped in %s the preview leads no write outside', async (when) => {
  const outside = scratch({ a: '1', new: '1' });
  const w = workspace({ 'd/a': '0', 'd/gone': '0' });
  w.say('go');
  await w.run('printf 1 | tee d/a d/new; rm d/gone');
  const untouched = contents(outside);
  const swap = () => w.sh(`rm -r d; ln -s ${outside} d`);
  if (when === 'before') swap();
  await w.undo({ choose: () => true, meanwhile: when === 'during' ? swap : undefined });
  expect(contents(outside)).toEqual(untouched);
  expect(w.notices()).toContain('Could not be put back');
});

test('nothing behind a link is copied', async () => {
  const w = workspace({ 'd/a': 'ours' });
  await w.run(`printf edit > d/a; rm -r d; ln -s ${scratch({ a: 'secret' })} d`);
  expect(Object.values(contents(copiesOf(w)))).toEqual([['100600', 'ours']]);
  expect(fs.statSync(copiesOf(w)).mode & 0o777).toBe(0o700);
});

test('a change is found when the kernel has dropped its event', async () => {
  const w = workspace({ 'noise/a': '', 'noise/b': '', 'src/a': '0' });
  w.say('go');
  await w.during(() => {
    for (let count = 0; count < 17_000; count++) age(join(w.cwd, count % 2 ? 'noise/a' : 'noise/b'));
    fs.writeFileSync(join(w.cwd, 'src/a'), '1');
  });
  await w.undo();
  expect(w.read('src/a')).toBe('0');
});

test('calls still run where no copy can be made, and the user is told', async () => {
  const w = workspace({ a: '0' }, { home: scratch({ '.local/state/coding-agent/snapshots': 'a file' }) });
  w.say('go');
  await w.run('printf 1 > a');
  expect(w.notices()).toContain('does not cover what commands do to a (no copy could be made');
  expect((await w.undo()).detail).toContain('Cannot be put back (no copy could be made');
  expect(w.read('a')).toBe('1');
});

test('a damaged copy is never written over a file', async () => {
  const w = workspace({ a: 'whole' });
  w.say('go');
  await w.run('true');
  const [copy] = fs.readdirSync(copiesOf(w));
  await w.run('printf 1 > a');
  fs.truncateSync(join(copiesOf(w), copy), 2);
  await w.undo();
  expect([w.read('a'), w.notices()]).toEqual(['1', expect.stringContaining('(its copy is damaged): a')]);
});

test('a copy that a crash cut short is mended when its content is next saved', async () => {
  const w = workspace({ a: 'whole' });
  w.say('go');
  await w.run('true');
  const [copy] = fs.readdirSync(copiesOf(w));
  fs.truncateSync(join(copiesOf(w), copy), 2);
  await w.run('cp a b');
  expect(fs.readFileSync(join(copiesOf(w), copy), 'utf8')).toBe('whole');
});

test('old copies and old workspaces are pruned, but not what the snapshot holds', async () => {
  const old = workspace({ a: 'old', b: 'current' });
  old.say('go');
  await old.run('printf new > a');
  await old.checkpoints.close();
  const copies = copiesOf(old);
  const abandoned = join(copies, '../abandoned');
  fs.mkdirSync(abandoned);
  for (const path of [abandoned, ...fs.readdirSync(copies).map((name) => join(copies, name))]) age(path);

  const w = workspace({}, { cwd: old.cwd, home: old.home, log: old.store.getState().log });
  w.checkpoints.prepare();
  await expect.poll(() => fs.existsSync(abandoned), { timeout: 20_000 }).toBe(false);
  expect((await w.undo()).detail).toContain('(its copy has been pruned): a');
  w.say('again');
  await w.run('rm b');
  await w.undo();
  expect(w.read('b')).toBe('current');
});

test('a start that reuses the saved index still sees an edit that keeps the size and the time', async () => {
  const first = workspace({ a: 'one' });
  age(join(first.cwd, 'a'));
  await first.run('true');
  await first.checkpoints.close();
  expect(fs.readdirSync(copiesOf(first))).toContain('index-1.json');
  first.sh('printf two > a');
  age(join(first.cwd, 'a'));
  const w = workspace({}, { cwd: first.cwd, home: first.home });
  w.say('go');
  await w.run('rm a');
  await w.undo();
  expect(w.read('a')).toBe('two');
});
