import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { bashTool } from '../../src/tools/bash.ts';
import { git, hasBubblewrap, sandboxedShell } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';

const COMMIT = 'git add -A && git -c user.name=T -c user.email=t@example.com commit -qm change';
/** Prints each attempt that succeeds. */
const attempts = (...commands) => commands.map((one) => `(${one}) 2>/dev/null && echo 'did: ${one}'`).join('; ');

function repository() {
  const cwd = scratch({ 'a.txt': 'a', '.coding-agent/config.json': '{}' });
  git(cwd, 'init');
  git(cwd, 'commit', '--allow-empty', '-m', 'first');
  return cwd;
}

describe.skipIf(!hasBubblewrap)('files, in bubblewrap', () => {
  test('commands write to the workspace, temporary space and their caches, and are told why not elsewhere', async () => {
    const { bash, sandbox, cwd, home, tempDir, cacheDir } = sandboxedShell();
    expect(await sandbox.ready()).toEqual({ ok: true });
    await bash('ls -A >$TMPDIR/listing; mkdir $npm_config_cache');
    await bash('cp $TMPDIR/listing copy');
    expect(readFileSync(join(tempDir, 'listing'), 'utf8')).toBe('');
    expect([readdirSync(cwd), readdirSync(cacheDir)]).toEqual([['copy'], ['npm']]);
    expect((await bash('touch ~/file')).content).toMatch(/Read-only[\s\S]*can write only to .*unsandboxed: true/);
    expect(existsSync(join(home, 'file'))).toBe(false);
  });

  test('credentials and other conversations are hidden, even through a link or /proc, while saved output is not', async () => {
    const other = '.local/state/coding-agent/sessions/other';
    const { bash, home } = sandboxedShell({
      homeFiles: { '.ssh/id': 'SECRET', '.netrc': 'SECRET', [other]: 'SECRET' },
    });
    const { view } = await bash('ln -s ~/.ssh .claude; seq 20000');
    mkdirSync(join(home, '.aws'));
    writeFileSync(join(home, '.aws/new'), 'SECRET');
    const { content } = await bash(
      `tail -1 ${view.outputFile}; cat ~/.ssh/id ~/.netrc ~/${other} ~/.aws/new .claude/id /proc/*/root$HOME/.ssh/id`,
    );
    expect(content).toMatch(/^20000\n[\s\S]*\.ssh.* hidden/);
    expect(content).not.toContain('SECRET');
  });

  test("a commit works, while git's hooks and config and the agent's settings stay as they are", async () => {
    const cwd = repository();
    rmSync(join(cwd, '.git/hooks'), { recursive: true });
    const { bash } = sandboxedShell({ cwd });
    expect((await bash(COMMIT)).outcome).toBe('ok');
    const { content } = await bash(
      attempts(
        'touch .git/hooks/pre-commit',
        'git config a.b c',
        'mv .git moved',
        'mv .coding-agent moved',
        'echo >.coding-agent/config.json',
        'umount .git/hooks',
      ),
    );
    expect(content).not.toContain('did:');
    expect((await bash('echo /elsewhere >.git/commondir')).content).toContain('was moved aside');
    expect(git(cwd, 'status', '--short')).toBe('');
  });

  test('a commit works in a linked worktree, whose main checkout stays read-only', async () => {
    const main = repository();
    const cwd = join(scratch(), 'linked');
    git(main, 'worktree', 'add', cwd);
    const { bash } = sandboxedShell({ cwd });
    expect((await bash(`touch new; ${COMMIT}`)).outcome).toBe('ok');
    expect(git(main, 'log', '--format=%s', 'linked')).toBe('change\nfirst\n');
    const { content } = await bash(attempts(`touch ${main}/file`, `touch ${main}/.git/hooks/x`, 'echo >.git'));
    expect(content).not.toContain('did:');
  });

  test('a protected file stays protected after the user replaces it', async () => {
    const cwd = repository();
    const { bash } = sandboxedShell({ cwd });
    await bash('sleep 0.1'); // The next command's sandbox is made meanwhile.
    git(cwd, 'config', 'a.b', 'c');
    expect((await bash(attempts('echo >>.git/config'))).content).not.toContain('did:');
  });

  test("the user's Unix sockets are out of reach, even one that was renamed", async () => {
    const { bash, cwd } = sandboxedShell();
    await bash('true');
    const folder = scratch();
    for (const name of ['plain', 'bound']) {
      const server = createServer((socket) => socket.end()).listen(join(folder, name));
      onTestFinished(() => void server.close());
      await once(server, 'listening');
    }
    renameSync(join(folder, 'bound'), join(folder, 'renamed'));
    const program = `const net = require('net');
      net.createServer().listen('own').unref();
      for (const path of ['${folder}/plain', '${folder}/renamed', 'own'])
        net.connect(path, function () { console.log('reached', path); this.destroy() }).on('error', () => {});`;
    writeFileSync(join(cwd, 'try.js'), program);
    expect((await bash(`${process.execPath} try.js`)).content).toBe('reached own\n[exit code 0]');
  });

  test('only the folder leaves the sandbox, while what is set outside also reaches the inside', async () => {
    const { bash, shell, context, cwd } = sandboxedShell();
    const outside = (command) => bashTool(shell).run({ command }, context(false));
    await bash('mkdir sub; cd sub; export IN=1; pwd() { echo planted; }');
    expect((await outside('pwd; echo "[$IN]"; export OUT=2')).content).toContain(`${cwd}/sub\n[]\n`);
    expect((await bash('pwd; echo $IN $OUT')).content).toContain('planted\n1 2\n');
  });

  test('the programs that lead into the sandbox never load libraries that the environment names', async () => {
    const { sandbox, bash, cwd } = sandboxedShell({ env: { LD_LIBRARY_PATH: '.' } });
    expect((await sandbox.enter(cwd, { LD_LIBRARY_PATH: '.' })).env.LD_LIBRARY_PATH).toBeUndefined();
    expect((await bash('echo $LD_LIBRARY_PATH')).content).toBe('.\n[exit code 0]');
  });
});
