import { spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { testShell } from '../support/shell.ts';

const node = (program) => `${process.execPath} -e '${program}'`;
const hasPython = spawnSync('python3', ['-V']).status === 0;
const SIZE = { columns: 70, rows: 20 };

test('a question goes to the model, which answers through the job', async () => {
  const { bash, job } = testShell();
  const asked = await bash(`read -p 'Proceed? ' a; echo "got $a"; read -p 'Sure? ' b; export ANSWER=$b`);
  expect(asked.content).toMatch(/^Proceed\?\n\[job 1 is waiting for input/);
  expect((await job(1, { input: 'y\n', wait: 20 })).content).toMatch(/^Proceed\? y\ngot y\nSure\?\n\[job 1 is waiting/);
  expect((await job(1, { input: '是\n', wait: 20 })).content).toBe('Sure? 是\n[job 1 ended with exit code 0]');
  expect((await bash('echo $ANSWER')).content).toContain('是');
});

test('a question that is printed while the agent is busy is not reported without its words', async () => {
  const { bash, shown, cwd } = testShell();
  const result = bash(`: >started; until [ -e go ]; do sleep 0.01; done; read -p 'Proceed? '`);
  await shown(() => existsSync(join(cwd, 'started')));
  await setImmediate(); // Timers come next, before any output is read.
  writeFileSync(join(cwd, 'go'), '');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 250);
  expect((await result).content).toMatch(/^Proceed\?/);
});

describe.runIf(process.platform === 'linux')('what a command is blocked on', () => {
  test.each([
    ['read', 'cat'],
    ['select', 'read -t 300'],
    ['epoll', node('process.stdin.resume()')],
  ])('%s on the keyboard is a wait for input', async (_, command) => {
    expect((await testShell().bash(command)).content).toContain('waiting for input');
  });

  test.runIf(hasPython)('poll on the keyboard is a wait for input', async () => {
    const { content } = await testShell().bash(
      `python3 -c 'import select; p = select.poll(); p.register(0, select.POLLIN); p.poll()'`,
    );
    expect(content).toContain('waiting for input');
  });

  test('an event loop that owes an answer is not waiting for input', async () => {
    const { bash, job } = testShell();
    await bash(
      node('process.stdout.write("> "); process.stdin.on("data", () => setTimeout(console.log, 400, "late"))'),
    );
    expect((await job(1, { input: 'go\n', wait: 20 })).content).toMatch(/^> go\nlate\n\[job 1 is waiting/);
  });

  test('a command that is merely quiet is left to finish', async () => {
    const { bash } = testShell();
    const quiet = [`printf 'Continue? '; sleep 0.5`, 'sleep 0.5 | cat', node('setTimeout(() => {}, 500)')];
    for (const { content } of await Promise.all(quiet.map((command) => bash(command)))) {
      expect(content).toMatch(/\[exit code 0\]$/);
    }
  });
});

test('the model sees the screen of a full-screen program, and its arrows arrive as the program asked', async () => {
  const { bash, job } = testShell({ watched: false });
  const program = String.raw`stty -icanon -echo; printf '\e[?1049h\e[?1h\e[2;3Hmenu'; read -rn3 key; printf '\e[?1049l%q\n' "$key"`;
  expect((await bash(program)).content).toMatch(/^\n {2}menu\n\[job 1 is/);
  expect((await job(1, { input: '\x1b[A', wait: 20 })).content).toBe("$'\\EOA'\n[job 1 ended with exit code 0]");
});

test('a newline is Enter to a program that reads keys, and a question that is redrawn keeps its words', async () => {
  const { bash, job } = testShell();
  const key = 'dd bs=1 count=1 2>/dev/null | od -An -tx1';
  await bash(String.raw`stty -icanon -echo -icrnl; printf 'Name?\n_\n'; k=$(${key}); printf '\e[A\e[K%s\n' $k; ${key}`);
  expect((await job(1, { input: '\n', wait: 20 })).content).toMatch(/^Name\?\n0d\n\[job 1 is waiting/);
});

test('a game, which never goes silent, is handed to the model', async () => {
  const { bash, job } = testShell();
  const game = String.raw`stty -icanon -echo; (while :; do printf '\e[Hscore'; sleep 0.03; done) & read -n1; kill $!`;
  expect((await bash(game)).content).toMatch(/^score\n\[job 1 is/);
  expect((await job(1, { input: 'q' })).outcome).toBe('ok');
});

test('what a running server logs after clearing the screen is read whole', async () => {
  const { content } = await testShell().bash(String.raw`printf '\e[H\e[2J'; seq 100; read`);
  expect(content).toMatch(/^1\n2\n[\s\S]*100\n\[job 1/);
});

test('a password prompt waits for the user past the timeout, and what they type appears nowhere', async () => {
  const { bash, shown, shell, seen } = testShell();
  const result = bash(`read -sp 'Password: ' a; echo "got $a, \${#a} long"; export A=$a`, { timeout: 1 });
  const { live } = await shown((view) => view.live?.waitingFor === 'password');
  expect(live.clock).toEqual({ usedMs: expect.toSatisfy((ms) => ms > 0 && ms < 1000), since: undefined });
  await bash('sleep 1');
  shell.terminals.hold(live.id, SIZE);
  shell.terminals.type(live.id, 'hunter3\x7f2\r');
  expect((await result).content).toBe(
    'Password: got [hidden], 7 long\n[The user typed into this terminal]\n[exit code 0]',
  );
  expect(JSON.stringify([await result, await bash('echo $A'), seen.views])).not.toContain('hunter');
});

test('the command goes on after a program that handles a typed Ctrl+C', async () => {
  const { bash, job } = testShell();
  await bash(`bash -c 'trap "exit 0" INT; read -p "> "'; echo next`);
  expect((await job(1, { input: '\x03', wait: 20 })).content).toBe('> ^Cnext\n[job 1 ended with exit code 0]');
});

test('with nobody watching, a password prompt goes back to the model', async () => {
  const { content } = await testShell({ watched: false }).bash('read -s a');
  expect(content).toContain('job 1 is waiting for a password, and no user is here');
});

test('while the user holds the keyboard the terminal has their size, and the model waits and then reads before it types', async () => {
  const { bash, job, shell, seen } = testShell();
  await bash('read a; stty size; read b; stty size; echo $a $b');
  const { id } = seen.jobs[0].view.live;
  shell.terminals.hold(id, SIZE);
  const answered = job(1, { input: 'model\n', wait: 20 });
  shell.terminals.type(id, 'user\r');
  await expect.poll(() => seen.jobs[0].view.lines, { timeout: 20_000 }).toContain('20 70');
  shell.terminals.release(id);
  expect((await answered).content).toMatch(/The user typed[\s\S]*your input was not typed/);
  expect((await job(1, { input: 'model\n', wait: 20 })).content).toContain('30 120\nuser model\n');
});

test("the user's own command waits for the user, and Ctrl+C goes to it", async () => {
  const { userBash, shown, shell } = testShell({ timeoutSeconds: 0.01 });
  const result = userBash('cat; echo went on');
  const { live } = await shown((view) => view.live?.waitingFor === 'input');
  shell.terminals.type(live.id, '\x03');
  expect((await result).content).toBe('^C\n[The user typed into this terminal]\n[exit code 130]');
});
