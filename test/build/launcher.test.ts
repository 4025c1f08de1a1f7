import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LAUNCHER, ROOT } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';

/** The real launcher in front of a bundle of two chunks, the second of which is loaded only on request. */
function install() {
  const root = scratch({
    'dist/main.cjs': "console.log(process.argv[2] ? require('./lazy.cjs').word : 'old')",
    'dist/lazy.cjs': "exports.word = 'lazy'",
  });
  cpSync(join(ROOT, 'bin'), join(root, 'bin'), { recursive: true });
  const run = (...args: string[]) =>
    execFileSync(process.execPath, [join(root, 'bin/coding-agent.js'), ...args], { env: { HOME: root } })
      .toString()
      .trim();
  const caches = join(root, '.cache/coding-agent');
  const cache = () => join(caches, readdirSync(caches)[0] as string, 'main.cjs.cache');
  return { root, run, cache };
}

test('keeps its code cache until a broader run makes a better one', () => {
  const { run, cache } = install();
  const inodeAfter = (...args: string[]) => run(...args) && statSync(cache()).ino;
  const narrow = inodeAfter();
  expect(inodeAfter()).toBe(narrow);
  const broad = inodeAfter('more');
  expect(broad).not.toBe(narrow);
  expect(inodeAfter()).toBe(broad);
});

test('runs new code of the same length as the cached code', () => {
  const { root, run } = install();
  expect(run()).toBe('old');
  const main = join(root, 'dist/main.cjs');
  writeFileSync(main, readFileSync(main, 'utf8').replace('old', 'new'));
  expect(run()).toBe('new');
});

test('ignores a cache that is damaged or empty', () => {
  const { run, cache } = install();
  run();
  const whole = readFileSync(cache(), 'latin1');
  expect(whole).toContain('old');
  for (const damaged of [whole.replace('old', 'bad'), '']) {
    writeFileSync(cache(), damaged, 'latin1');
    expect(run()).toBe('old');
  }
});

test('an older Node is named as the cause', () => {
  const root = scratch({ 'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '24.1.0' })" });
  const run = spawnSync(process.execPath, ['-r', join(root, 'old.cjs'), LAUNCHER], { env: {}, encoding: 'utf8' });
  expect(run).toMatchObject({ status: 2, stderr: 'coding-agent: This is Node 24.1.0. Install Node 26 or later.\n' });
});

test('runs where no cache can be written', () => {
  const { root, run } = install();
  writeFileSync(join(root, '.cache'), 'not a folder');
  expect(run('more')).toBe('lazy');
});

test('a busy program keeps a small young generation, and its code cache', () => {
  const { root, run, cache } = install();
  const busy = `
    const kept = [];
    let turns = 0;
    setTimeout(function work() {
      for (let at = 0; at < 20000; at++) kept[at] = { at, text: 'x' + at };
      if (++turns < 150) return setTimeout(work);
      require('./lazy.cjs');
      console.log(require('node:v8').getHeapSpaceStatistics().find((it) => it.space_name === 'new_space').space_size);
    }, 450);`;
  writeFileSync(join(root, 'dist/main.cjs'), `if (process.argv[2]) {${busy}}`);
  expect(Number(run('busy'))).toBeLessThan(20e6);
  const saved = statSync(cache()).ino;
  run();
  expect(statSync(cache()).ino).toBe(saved);
});
