import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RESULT_LIMIT } from '../../src/core/tool.ts';
import { bashTool } from '../../src/tools/bash.ts';
import { testShell } from '../support/shell.ts';

test('the model reads clean text and the exit code, and the user sees colours', async () => {
  const { bash } = testShell();
  expect(await bash(String.raw`printf '\e[1;31mred\e[0m\tplain\n'; exit 3`)).toEqual({
    content: 'red\tplain\n[exit code 3]',
    view: { kind: 'terminal', lines: ['\x1b[1;31mred\x1b[0m     plain'], summary: 'exit 3' },
    outcome: 'error',
  });
  expect((await bash('true')).content).toBe('(no output)\n[exit code 0]');
});

test('a command has a terminal of 120x30, and rg', async () => {
  const { bash } = testShell({ files: { 'a.txt': 'needle\n' } });
  expect((await bash('stty size </dev/tty; rg -l needle')).content).toBe('30 120\na.txt\n[exit code 0]');
});

test('the folder, exported variables and functions carry over, and so does removing them', async () => {
  const { bash, cwd, shell } = testShell({ files: { 'a b/file': '' } });
  await bash(
    String.raw`cd 'a b'; export A=$'x"\ndeclare -x B=\'漢' C='$(nope)'; unset LANG; local_one=1; greet() { echo "hi $1"; }; exit`,
  );
  const { content } = await bash('pwd; echo "$A|$C|$LANG|$local_one"; greet you');
  expect(content).toBe(
    `${cwd}/a b\nx"\ndeclare -x B='漢|$(nope)||\nhi you\n[exit code 0]\n[the shell is in ${cwd}/a b]`,
  );
  expect(bashTool(shell).effects({ command: 'ls' })).toMatchObject([
    { cwd: `${cwd}/a b`, carried: { functions: ['greet'], variables: ['LANG', 'A', 'C'] } },
  ]);
  await bash('unset A; unset -f greet; cd - >/dev/null');
  expect((await bash('pwd; declare -p A 2>/dev/null; type -t greet')).content).toBe(`${cwd}\n[exit code 1]`);
});

test('nothing that a command does to its shell breaks the next one', async () => {
  const { bash } = testShell();
  await bash('export KEPT=yes');
  for (const command of [
    'exit 7',
    'set -eux; false',
    'if then',
    'echo "open',
    'cat <<EOF\nopen',
    'exec >/dev/null 2>&1',
    'exec true',
    'exec 9>lock',
    'kill -9 $$',
    'kill -9 0',
    "trap 'kill 0' EXIT",
    'set -a; IFS=x; shopt -s extglob\nf() { ls !(a); }',
    'printf() { :; }; export() { :; }; eval() { :; }; exit() { :; }; trap() { :; }; shopt() { :; }',
  ]) {
    await bash(command);
    expect((await bash('echo $KEPT')).content, command).toBe('yes\n[exit code 0]');
  }
});

test("errors and traces show only the command's own lines", async () => {
  const { bash } = testShell();
  expect((await bash('set -x\nno-such-program')).content).toMatch(
    /^\++ no-such-program\nbash: line \d: no-such-program: command not found\n\[exit code 127\]$/,
  );
});

test('a command longer than an argument may be runs', async () => {
  const { bash } = testShell();
  expect((await bash(`wc -c <<'EOF'\n${'x'.repeat(300_000)}\nEOF`)).content).toMatch(/^ *300001\n/);
});

test('a command whose folder has gone does not run somewhere else', async () => {
  const { bash, cwd } = testShell();
  await bash('mkdir gone; cd gone; rmdir ../gone');
  await expect(bash('touch marker')).rejects.toThrow(`The shell is now in ${cwd}`);
  expect(readdirSync(cwd)).toEqual([]);
  expect((await bash('pwd')).content).toContain(cwd);
});

test.runIf(existsSync('/dev/shm'))('commands run where nothing can be saved', async () => {
  const { bash } = testShell({ outputDir: '/dev/null/output' });
  expect((await bash('seq 20000')).content).toMatch(/could not be saved[\s\S]*20000\n\[exit code 0\]$/);
});

test('a fork starts from the same state, and then keeps its own', async () => {
  const { bash, shell, context } = testShell();
  await bash('export A=parent');
  const child = bashTool(shell.fork());
  expect((await child.run({ command: 'echo $A; export A=child; cd /' }, context())).content).toContain('parent');
  expect((await bash('echo $A')).content).toContain('parent');
  expect(shell.carried.cwd).not.toBe(realpathSync('/'));
});

test('neither a pager nor an editor holds up git', async () => {
  const commit = (n) => `commit refs/heads/main\ncommitter T <t@example.com> 1 +0000\ndata <<E\nchange ${n}\nE\n`;
  const { bash } = testShell({ files: { history: Array.from({ length: 300 }, (_, n) => commit(n)).join('') } });
  await bash(`git init -q -b main; git fast-import --quiet <history
    for s in core.pager=less core.editor=cat\\ - user.name=T user.email=t@example.com; do git config "\${s%=*}" "\${s#*=}"; done`);
  expect((await bash('git log')).content).toMatch(/change 299\n[\s\S]*change 0\n\[exit code 0\]$/);
  expect((await bash('git commit --allow-empty')).content).toContain('empty commit message');
});

test.each(['', '; kill -9 0'])('no output is lost at exit while the agent is busy%s', async (ending) => {
  const { bash } = testShell();
  const busy = setInterval(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5));
  const { content } = await bash(`seq -f '漢%g' 3000${ending}`).finally(() => clearInterval(busy));
  expect(content.split('\n').slice(0, -1)).toEqual(Array.from({ length: 3000 }, (_, n) => `漢${n + 1}`));
});

test('of long output the model reads the head and the tail, and a file holds it all', async () => {
  const { bash } = testShell();
  const { content, view } = await bash('seq 200000');
  expect(content.length).toBeLessThanOrEqual(RESULT_LIMIT);
  expect(content).toMatch(/^1\n2\n[\s\S]*\n200000\n\[exit code 0\]$/);
  expect(content).toContain(`all of the output is in ${view.outputFile}`);
  expect(readFileSync(view.outputFile, 'utf8')).toBe(Array.from({ length: 200_000 }, (_, n) => `${n + 1}\n`).join(''));
  expect(view.lines.length).toBeLessThanOrEqual(300);
  expect(view.lines.at(-1)).toBe('200000');
  expect(view.live).toBeUndefined();
});

test.each([
  ['one endless line', String.raw`head -c 1000000 /dev/zero | tr '\0' x`],
  ['binary data', 'head -c 300000 "$(command -v git)"'],
])('%s gives a bounded, printable result', async (_, command) => {
  const { content, view } = await testShell().bash(command);
  expect(content.length).toBeLessThanOrEqual(RESULT_LIMIT);
  expect(content).not.toMatch(/[\x00-\x08\x0b-\x1f]/);
  expect(view.lines.join('').length).toBeLessThan(RESULT_LIMIT);
});

test.each([true, false])('lines that a program redraws reach the model once (watched: %s)', async (watched) => {
  const { bash } = testShell({ watched });
  const { content } = await bash(String.raw`printf 'a 0%%\nb 0%%\n\e[2A\e[Ka done\n\e[Kb done\n'`);
  expect(content).toBe('a done\nb done\n[exit code 0]');
});

test('a progress bar is drawn in place while it runs', async () => {
  const { bash, shown, cwd } = testShell();
  const result = bash(
    String.raw`printf '10%%\r\e[32m50%%\e[0m'; until [ -e ${cwd}/go ]; do sleep 0.02; done; printf '\r100%%'`,
  );
  const view = await shown(({ lines }) => lines[0]?.includes('50%'));
  expect(view).toMatchObject({
    lines: ['\x1b[32m50%\x1b[0m'],
    live: { cursor: { row: 0, column: 3 }, timeoutSeconds: 25 },
  });
  await bash('touch go');
  expect((await result).content).toBe('100%\n[exit code 0]');
});

test('a program that asks where the cursor is gets an answer, also unwatched', async () => {
  const { bash } = testShell({ watched: false });
  const { content } = await bash(String.raw`stty -echo; printf '\n\e[6n'; read -rdR reply; echo "at ${'$'}{reply#*[}"`);
  expect(content).toContain('at 2;1');
});

test('the key is masked for the model, on screen and on disk, however it is wrapped or coloured', async () => {
  const { bash } = testShell();
  const { content, view } = await bash(String.raw`seq 20000; printf '%115s' ''; printf 'sk-fake-\e[31mkey\e[0m-123\n'`);
  for (const text of [content, view.lines.join(''), readFileSync(view.outputFile, 'utf8')]) {
    expect(text).toContain('[key]');
    expect(text).not.toContain('sk-f');
  }
});
