import { existsSync, mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { git, lines, setup } from './setup.ts';

function repository(options = {}) {
  const made = setup({ mode: 'auto', ...options });
  const folder = made.paths.workspace;
  git(folder, 'init', '-b', 'main');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'first');
  const large = (name, size = 12_000_000) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), '');
    truncateSync(join(folder, name), size);
  };
  const warning = async (text) =>
    (await made.outcome(text)) === 'asks' ? made.questions.at(-1).detail : 'no question';
  return { ...made, folder, large, warning };
}

test('a command is judged by the disk as it is then, not as it was when the call was scheduled', async () => {
  const { gate, command, outcome, folder } = repository({ files: { 'project/tmp/file': '' } });
  const effect = command('cd tmp; rm -rf .git');
  await gate.isPure([effect]);
  expect(await outcome(effect)).toBe('runs');
  rmSync(join(folder, 'tmp'), { recursive: true });
  expect(await outcome(effect)).toBe('asks');
});

test('deleting a repository asks, once only', async () => {
  const { exceptions, warning, questions } = repository();
  const commands = [
    'rm -rf .git',
    'rm -rf .[a-z]*',
    'cd .. && rm -rf project',
    'rm -r .git/refs',
    'find . -delete',
    'cd "$(git rev-parse --show-toplevel)" && rm -rf .git',
    'rm -rf "$(git rev-parse --git-dir)"',
    'rm -rf `pwd`/.git',
    'for name in dist .git; do rm -rf "$name"; done',
    'for hidden in .g*; do rm -r "./$hidden/refs"; done',
    'find . -name .git -print0 | xargs -0 rm -rf',
    'ls -A | xargs rm -rf',
    'for d in a b; do echo $d; done; d=.git; rm -rf "$d"',
    'for d in a; do d=.git; rm -rf "$d"; done',
    'for d in .git; do for f in "$d"/*; do rm -r "$f"; done; done',
    'for d in ../project; do (cd $d && rm -rf .git); done',
    `for a in ${'x '.repeat(300)}; do for b in ${'y '.repeat(300)}; do rm $a$b; done; done`,
    'git worktree remove --force /srv/side',
  ];
  expect(await exceptions('asks', commands)).toEqual([]);
  expect(await warning('rm -rf .git')).toContain(".git: a repository's history");
  expect(questions[0].choices.map(({ key }) => key)).toEqual(['y', 'n']);
});

test('what undo can restore, or nobody would miss, needs no question', async () => {
  const { exceptions, large, folder } = repository({ files: { 'project/.gitignore': '.env\nnode_modules\n' } });
  large('node_modules/pkg/binary');
  for (const name of ['a.txt', 'new.txt', '.env', '.git/index.lock']) writeFileSync(join(folder, name), 'changed');
  const commands = lines`
    rm -rf * node_modules/pkg /tmp/build
    rm .git/index.lock
    find . -name '*.pyc' -delete
    find . -name '*.pyc' | xargs rm; ls | xargs rm -rf
    ls -A | xargs -I{} rm -rf {}/node_modules; find . -maxdepth 1 -type f | xargs rm
    for file in *.txt; do rm "$file"; done
    git reset --hard && git clean -fdx
    git stash drop; git stash clear; git branch -D missing
    git worktree remove --force /var/tmp/trial
    git push origin main; git push --force --dry-run`;
  expect(await exceptions('runs', commands)).toEqual([]);
});

test('large files are named unless they are committed', async () => {
  const { warning, large, folder, outcome } = repository({ files: { 'project/.gitignore': '*.db\n' } });
  large('model.bin');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'model');
  large('data/dump.sql');
  large('app.db');
  expect(await outcome('rm model.bin; git reset --hard; git clean -n -dx; git clean -f')).toBe('runs');
  expect(await warning('rm -r data')).toContain('data/dump.sql (12 MB, not committed)');
  expect(await warning("find . -name '*.db' -delete")).toContain('app.db');
  expect(await warning("find . '(' -name '*.orig' -o -name '*.db' ')' -delete")).toContain('app.db');
  expect(await warning('git clean -fd')).toMatch(/back:\n- data\/dump.sql [^\n]*$/);
  expect(await warning('git clean -fdx')).toContain('app.db');
  large('model.bin', 13_000_000);
  for (const text of ['rm *.bin', 'git reset --hard', 'git checkout -- .', 'git restore model.bin']) {
    expect(await warning(text), text).toContain('model.bin (13 MB');
  }
  expect(await outcome('git restore a.txt; git checkout main')).toBe('runs');
});

test('overwriting a large file names it, and adding to it or copying it does not', async () => {
  const { warning, large, exceptions, outcome, file } = repository();
  large('data/dump.sql');
  const overwrites = lines`
    : > data/dump.sql
    ls | tee data/dump.sql
    cp a.txt data/dump.sql
    mv new/dump.sql data
    truncate -s 0 data/*.sql
    dd if=a.txt of=data/dump.sql`;
  for (const text of overwrites) expect(await warning(text), text).toContain('data/dump.sql (12 MB');
  expect(await outcome(file('write', 'data/dump.sql'))).toBe('asks');
  const harmless = lines`
    ls >> data/dump.sql; ls | tee -a data/dump.sql; wc < data/dump.sql
    cp data/dump.sql copy; mv data/dump.sql moved; cp a.txt data; cp -n a.txt data/dump.sql`;
  expect(await exceptions('runs', harmless)).toEqual([]);
});

test('an ignored folder that is too much for a checkpoint is named, unless a build made it', async () => {
  const { warning, large, outcome } = repository({ files: { 'project/.gitignore': 'photos\ndist\n' } });
  for (const name of ['a', 'b', 'c']) for (const folder of ['photos', 'dist']) large(`${folder}/${name}`, 9_000_000);
  expect(await warning('git clean -fdx')).toMatch(/back:\n- photos \(3 files, 27 MB, ignored by git\)$/);
  expect(await outcome('rm -rf dist')).toBe('runs');
});

test('stashes and unmerged branches are named', async () => {
  const { warning, folder, outcome } = repository();
  git(folder, 'branch', 'merged');
  git(folder, 'checkout', '-b', 'idea');
  git(folder, 'commit', '--allow-empty', '-m', 'a good idea');
  git(folder, 'branch', 'twin');
  git(folder, 'checkout', 'main');
  writeFileSync(join(folder, 'a.txt'), 'changed');
  git(folder, 'stash', 'push', '-m', 'half done');
  expect(await warning('git stash drop')).toContain('half done');
  expect(await warning('git -C . stash clear')).toContain('half done');
  expect(await warning('git branch -D idea twin')).toMatch(/unmerged branch idea: 1 commit, .* a good idea/);
  expect(await warning('git branch | xargs git branch -D')).toContain('unmerged branch idea');
  expect(await outcome('git branch -D merged twin; git stash pop')).toBe('runs');
});

test('a force push asks even where pushing is allowed, and names the commits', async () => {
  const { warning, folder, exceptions } = repository({ rules: { allow: ['unsandboxed(git push *)'] } });
  git(folder, 'commit', '--allow-empty', '-m', 'theirs');
  git(folder, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  git(folder, 'reset', 'HEAD~');
  const commands = ['git push -f', 'git push --force-with-lease', 'git push origin +main', 'git push origin :old'];
  expect(await exceptions('asks', commands, { unsandboxed: true })).toEqual([]);
  expect(await warning('git push -f origin main')).toMatch(/main on origin has: 1 commit, .* theirs/);
});

test('only a given rule that spells out the command allows a loss', async () => {
  const { outcome, gate } = repository({ rules: { allow: ['bash(git push -f)'] } });
  gate.rules.add('allow', 'bash(rm -rf .git)');
  expect(await outcome('git push -f')).toBe('runs');
  expect(await outcome('rm -rf .git')).toBe('asks');
});

test('the flag for a loss allows that command and no more', async () => {
  const { outcome, questions } = setup();
  await outcome('git push -f');
  expect(questions[0].flag).toBe("--allow 'bash(git push -f)'");
});

test("looking for losses runs nothing that a repository's config names", async () => {
  const { outcome, folder } = repository({ files: { 'project/inner/b': '' } });
  git(join(folder, 'inner'), 'init');
  git(join(folder, 'inner'), 'config', 'core.fsmonitor', `touch ${folder}/marker`);
  await outcome('cd inner && git clean -fd && git reset --hard');
  expect(existsSync(join(folder, 'marker'))).toBe(false);
});
