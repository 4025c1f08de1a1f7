import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { whyAutoAsks } from '../../src/permissions/policy.ts';
import { scratch } from '../support/scratch.ts';
import { git, policyFor, setup } from './setup.ts';

test('auto writes inside the workspace, asks outside it or on what is protected, and hides secrets', async () => {
  const { outcome, file, paths, home } = setup({ mode: 'auto' });
  symlinkSync(`${home}/not-yet/file`, `${home}/project/dangling`);
  symlinkSync(`${home}/.ssh`, `${home}/project/keys`);
  symlinkSync('loop', `${home}/project/loop`);
  const expected = {
    'write new/deep/file': 'runs',
    'write .gitignore': 'runs',
    'write loop': 'runs',
    'write /tmp/notes.txt': 'runs',
    [`write ${paths.state}/temp/x`]: 'runs',
    'write ../project-two/x': 'asks',
    'write dangling': 'asks',
    'write keys/../x': 'asks',
    'write missing/../../x': 'asks',
    'write .git/hooks/pre-commit': 'asks',
    'write .GIT/Config': 'asks',
    'write vendor/lib/.git/config': 'asks',
    'write .coding-agent/config.json': 'asks',
    'write .MCP.json': 'asks',
    'write keys/authorized_keys': 'refused',
    [`write ${paths.config}/config.json`]: 'refused',
    'read /etc/hosts': 'runs',
    [`read ${paths.state}/output/mine/1.log`]: 'runs',
    [`read ${paths.state}/output/other/1.log`]: 'refused',
    [`read ${paths.config}/credentials.json`]: 'refused',
    'read keys/id': 'refused',
    'read ../.SSH/id': 'refused',
    'read /proc/self/environ': 'refused',
  };
  for (const [what, result] of Object.entries(expected))
    expect(await outcome(file(...what.split(' '))), what).toBe(result);
});

test('only a rule that names a guarded path opens it', async () => {
  const { outcome, file } = setup({
    rules: { allow: ['read', 'write(**)', 'read(~/.ssh/config)', 'write(./.mcp.json)'] },
  });
  expect(await outcome(file('write', 'src/a.ts'))).toBe('runs');
  expect(await outcome(file('write', '.git/hooks/pre-push'))).toBe('asks');
  expect(await outcome(file('write', '.mcp.json'))).toBe('runs');
  expect(await outcome(file('read', '../.ssh/id'))).toBe('refused');
  expect(await outcome(file('read', '../.ssh/config'))).toBe('runs');
});

test("a linked worktree can commit, while its repository's hooks and config stay read-only", () => {
  const home = scratch({ 'main/a': '' });
  git(join(home, 'main'), 'init');
  git(join(home, 'main'), 'commit', '--allow-empty', '-m', 'first');
  git(join(home, 'main'), 'worktree', 'add', '../side');
  const { policy } = policyFor(join(home, 'side'), home);
  expect(policy.writable).toContain(join(home, 'main/.git'));
  expect(policy.writable).not.toContain(join(home, 'main'));
  const kept = ['side/.git', 'main/.git/hooks', 'main/.git/config', 'main/.git/worktrees/side/commondir'];
  expect(policy.readOnly).toEqual(expect.arrayContaining(kept.map((name) => join(home, name))));
});

test('a project cannot widen the policy with a .git file or a link', () => {
  const home = scratch({ 'project/.git': 'gitdir: ../other/.git', 'other/.git/HEAD': '', '.ssh/id': '' });
  symlinkSync(join(home, '.ssh'), join(home, 'project/skills'));
  const skills = join(home, '.config/coding-agent/skills');
  const { policy } = policyFor(join(home, 'project'), home, { readable: [join(home, 'project/skills'), skills] });
  expect(policy.writable).not.toContain(join(home, 'other/.git'));
  expect(policy.visible).not.toContain(join(home, '.ssh'));
  expect(policy.visible).toContain(skills);
});

test('.npmrc is hidden only when it holds a token', () => {
  const hides = (content) => {
    const home = scratch({ '.npmrc': content });
    return policyFor(home, home).policy.hidden.includes(join(home, '.npmrc'));
  };
  expect([hides('fund=false'), hides('//example.com/:_authToken=fake')]).toEqual([false, true]);
});

test('auto says why it behaves as ask', () => {
  const { paths } = setup();
  expect(whyAutoAsks(paths, true)).toBeUndefined();
  expect(whyAutoAsks(paths, false)).toBe('no sandbox');
  expect(whyAutoAsks({ ...paths, workspace: paths.home }, true)).toBe('the workspace is home');
  expect(whyAutoAsks({ ...paths, workspace: '/' }, true)).toBe('the workspace is /');
});
