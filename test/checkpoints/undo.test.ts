import * as fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { COMMIT, contents, workspace } from './workspace.ts';

describe.each([true, false])('with watches: %s', (watch) => {
  test('brings back dirty, untracked and ignored files after git reset --hard && git clean -fdx', async () => {
    const w = workspace(
      { 'a.txt': 'one\r\n', '.gitignore': '.env*\nprivate/\n', '.gitattributes': '* text' },
      { watch },
    );
    w.sh(`git init -q; ${COMMIT}; printf 'dirty\\r\\n\\374' > a.txt; mkdir -p private new/empty; chmod 700 private
      echo key > .env.local; chmod 600 .env.local; echo x > private/k; echo run > new/run; chmod 755 new/run; ln -s gone link`);
    const before = contents(w.cwd);
    w.say('clean up');
    await w.run('git reset -q --hard && git clean -qfdx');
    const [after, repository] = [contents(w.cwd), contents(join(w.cwd, '.git'))];
    expect(w.names()).not.toContain('.env.local');

    expect((await w.undo()).draft).toBe('clean up');
    expect(contents(w.cwd)).toEqual(before);
    expect(contents(join(w.cwd, '.git'))).toEqual(repository);
    expect(w.prompts()).toEqual([]);
    await w.redo();
    expect(contents(w.cwd)).toEqual(after);
    expect(w.prompts()).toEqual(['clean up']);
  });

  test('keeps what the user did between calls, also just before a command destroys it', async () => {
    const w = workspace({ 'src/a': 'v0' }, { watch });
    w.say('first');
    await w.run('true');
    w.say('second');
    w.sh('printf v1 > src/a; echo mine > b');
    await w.run('rm src/a');
    w.sh('echo mine > c');
    await w.undo();
    expect(w.read('src/a')).toBe('v1');
    expect(w.names()).toEqual(['b', 'c', 'src']);
  });

  test('undo and redo are exact for any series of changes', async () => {
    const path = fc.array(fc.constantFrom('a', 'b', 'c d'), { minLength: 1, maxLength: 3 }).map((p) => p.join('/'));
    const acts = {
      write: (a, b) => fs.writeFileSync(a, b),
      folder: (a) => fs.mkdirSync(a, { recursive: true }),
      remove: (a) => fs.rmSync(a, { recursive: true }),
      move: (a, b) => fs.renameSync(a, b),
      link: (a, b) => fs.symlinkSync(b, a),
      mode: (a) => fs.chmodSync(a, 0o750),
    };
    const call = fc.array(fc.tuple(fc.constantFrom(...Object.keys(acts)), path, path), { minLength: 3, maxLength: 10 });
    const property = fc.property(fc.array(call, { minLength: 2, maxLength: 5 }), async (calls) => {
      const w = workspace({ 'a/a/a': '1', 'a/b': '2', b: '3' }, { watch });
      const states = [contents(w.cwd)];
      for (const steps of calls) {
        w.say('go');
        await w.during(() => {
          for (const [act, a, b] of steps) {
            try {
              acts[act](join(w.cwd, a), join(w.cwd, b));
            } catch {}
          }
        });
        states.push(contents(w.cwd));
      }
      for (const state of states.slice(0, -1).reverse()) {
        await w.undo();
        expect(contents(w.cwd)).toEqual(state);
      }
      for (const state of states.slice(1)) {
        await w.redo();
        expect(contents(w.cwd)).toEqual(state);
      }
      await w.undo({ argument: String(calls.length) });
      expect(contents(w.cwd)).toEqual(states[0]);
      await w.checkpoints.close();
    });
    await fc.assert(property, { seed: 6, numRuns: 25 });
  });
});

test('a file that the user has also changed is a conflict, left out unless chosen, and redo returns it', async () => {
  const w = workspace({ a: '0', b: '0', c: '0' });
  w.say('go');
  await w.run('printf 1 | tee a b c');
  w.sh('printf user | tee a b');
  await w.write('b', '2');
  const { detail } = await w.undo();
  expect(detail).toMatch(/changed since\): a\n.*someone else\): b/);
  expect(['a', 'b', 'c'].map(w.read)).toEqual(['user', '2', '0']);
  await w.redo();
  await w.undo({ choose: ({ label }) => label === 'a' });
  expect(['a', 'b', 'c'].map(w.read)).toEqual(['0', '2', '1']);
  await w.redo();
  expect(w.read('a')).toBe('user');
});

test('declining changes nothing', async () => {
  const w = workspace();
  w.say('go');
  await w.write('a', '1');
  const { log } = w.store.getState();
  expect((await w.undo({ key: 'n' })).draft).toBeUndefined();
  expect(w.store.getState().log).toBe(log);
  expect(w.read('a')).toBe('1');
});

test('a file saved while the preview is open stays', async () => {
  const w = workspace({ a: '0' });
  w.say('go');
  await w.write('a', '1');
  await w.undo({ meanwhile: () => w.sh('printf late > a') });
  expect(w.read('a')).toBe('late');
  expect(w.notices()).toContain('(changed since the preview): a');
});

test("removes the folders that a write made, but for one that holds the user's file", async () => {
  const w = workspace();
  w.say('go');
  await w.write('x/y/a', '1');
  await w.write('z/y/a', '1');
  w.sh('touch z/mine');
  await w.undo();
  expect(w.sh('find . | sort')).toBe('.\n./z\n./z/mine\n');
});

test('goes back to a turn from the list, after a resume, from the log alone', async () => {
  const first = workspace({ a: '0' });
  for (const turn of ['1', '2', '3']) {
    first.say(turn);
    await first.run(`printf ${turn} > a`);
  }
  await first.checkpoints.close();
  const resume = ({ cwd, home, store }) =>
    workspace({}, { cwd, home, log: JSON.parse(JSON.stringify(store.getState().log)) });
  const second = resume(first);
  expect((await second.undo({ argument: 'list', turn: '2' })).title).toBe('Undo "2" and 1 later turn?');
  expect([second.read('a'), second.prompts()]).toEqual(['1', ['1']]);
  const third = resume(second);
  await third.redo();
  expect([third.read('a'), third.prompts()]).toEqual(['3', ['1', '2', '3']]);
  await expect(third.redo()).rejects.toThrow('nothing to redo');
});

test('says what is wrong with a request that cannot be met', async () => {
  const w = workspace();
  await expect(w.undo()).rejects.toThrow('nothing to undo');
  w.say('go');
  for (const argument of ['2', '0', '-1', 'x']) await expect(w.undo({ argument })).rejects.toThrow('from 1 to 1');
  await w.undo();
  w.say('something else');
  await expect(w.redo()).rejects.toThrow('nothing to redo');
});

test('calls that overlap on one file are no conflict', async () => {
  const w = workspace({ a: '0' });
  w.say('go');
  await w.during(async () => {
    w.sh('printf 1 > a');
    await w.write('a', '2');
    await w.run('printf 3 > a');
    w.sh('printf 4 > a');
  });
  await w.undo();
  expect(w.read('a')).toBe('0');
});

test('records a call that fails, and never starts one that is interrupted first', async () => {
  const w = workspace({ a: '0' });
  w.say('go');
  await expect(w.run('printf 1 > a; false')).rejects.toThrow();
  await expect(w.during(() => w.sh('touch ran'), AbortSignal.abort())).rejects.toThrow('aborted');
  await w.run('true');
  w.sh('touch mine');
  await w.run('true');
  await w.undo();
  expect([w.read('a'), w.names()]).toEqual(['0', ['a', 'mine']]);
});

test('/diff shows what the agent changed, and nothing of the user', async () => {
  const w = workspace({ a: 'one\n', run: '' });
  w.say('first');
  await w.write('a', 'two\n');
  w.sh('touch mine; chmod 644 run');
  w.say('second');
  await w.run('chmod 755 run; mkdir d; echo new > d/n');
  expect((await w.diff()).view.files.map(({ path, note, hunks }) => [path, note, hunks[0]?.lines])).toEqual([
    ['a', 'changed', ['-one', '+two']],
    ['d/n', 'created', ['+new']],
    ['run', 'changed from mode 644 to 755', undefined],
  ]);
  expect((await w.diff({ argument: 'last' })).view.summary).toBe('+1 -0');
});

test('a commit is not counted as a file, and undo says that it stays', async () => {
  const w = workspace({ a: '0' });
  w.sh('git init -q');
  w.say('go');
  await w.run(`printf 1 > a; ${COMMIT}`);
  expect((await w.diff()).view.files.map(({ path }) => path)).toEqual(['a']);
  await w.undo();
  expect(w.notices()).toContain('Undo: 1 file put back. Commits, branches and the index stay as they are.');
  expect(JSON.stringify(w.store.getState().history)).toContain('files or commits remain');
  await w.redo();
  expect(JSON.stringify(w.store.getState().history)).not.toContain('files or commits remain');
});

test('covers nested repositories and added folders', async () => {
  const extra = scratch({ e: '0' });
  const w = workspace({ 'inner/a': '0' }, { extraFolders: [extra] });
  w.sh('git init -q inner');
  w.say('go');
  await w.run(`rm inner/a ${extra}/e`);
  await w.undo();
  expect([w.read('inner/a'), fs.readdirSync(extra)]).toEqual(['0', ['e']]);
});

test('brings back the workspace folder itself, and goes on watching it', async () => {
  const w = workspace({ a: '0' });
  w.say('go');
  await w.run(`rm -r ${w.cwd}`);
  await w.undo();
  w.say('again');
  await w.run('rm a');
  await w.undo();
  expect(w.read('a')).toBe('0');
});

test('puts a file back in a read-only folder, which stays read-only', async () => {
  const w = workspace({ 'd/a': '0' });
  w.sh('chmod 555 d');
  const before = contents(w.cwd);
  w.say('go');
  await w.run('printf 1 > d/a');
  await w.undo();
  const after = contents(w.cwd);
  w.sh('chmod 755 d');
  expect(after).toEqual(before);
});

test('records what a command has done when the agent quits in the middle of it', async () => {
  const w = workspace({ a: '0' });
  w.say('go');
  await w.during(async () => {
    w.sh('rm a');
    await w.checkpoints.close();
  });
  expect((await w.undo()).view.files).toMatchObject([{ path: 'a', note: 'will be created' }]);
  expect(w.read('a')).toBe('0');
});

test("a write that comes before a command's changes are copied is undone with them", async () => {
  const { checkpoints, sh, say, write, undo, read } = workspace({ file: 'mine' });
  say('go');
  await checkpoints.around([{ kind: 'command' }], async () => sh('echo command > file'), new AbortController().signal);
  await write('file', 'tool');
  await undo();
  expect(read('file')).toBe('mine');
});
