import { describe, expect, test } from 'vitest';
import { hasBubblewrap, sandboxedShell } from '../support/sandbox.ts';

describe.skipIf(!hasBubblewrap)('the shared terminal, in bubblewrap', () => {
  test('questions, passwords, the size and Ctrl+C work as they do outside', async () => {
    const { bash, job, shown, shell } = sandboxedShell();
    const asked = await bash(`read -p 'Go? ' a </dev/tty; read -s b; stty size; trap 'echo "$a $b"; exit 5' INT; cat`);
    expect(asked.content).toContain('job 1 is waiting for input');
    const answered = job(1, { input: 'y\n', wait: 20 });
    const { live } = await shown((view) => view.live?.waitingFor === 'password');
    shell.terminals.hold(live.id, { columns: 70, rows: 20 });
    shell.terminals.type(live.id, 'hunter2\r');
    await shown((view) => view.live?.waitingFor === 'input');
    shell.terminals.type(live.id, '\x03');
    expect((await answered).content).toBe(
      'Go? y\n20 70\n^Cy [hidden]\n[The user typed into this terminal]\n[job 1 ended with exit code 5]',
    );
  });

  test('an interrupt lets a program clean up, kills one that hides, and spares an earlier job', async () => {
    const { bash, shown, interrupt, newTurn } = sandboxedShell();
    await bash('sleep 301 &');
    newTurn();
    const hiding = `(trap '' INT TERM HUP; env -i setsid sleep 302 &)`;
    const result = bash(`${hiding}; trap ': >cleaned; exit' INT; echo ready; while :; do sleep 1; done`);
    await shown(({ lines }) => lines.includes('ready'));
    await interrupt();
    await result;
    newTurn();
    const { content } = await bash(String.raw`ls; cat /proc/[0-9]*/cmdline | tr '\0' ' ' | grep -o 'sleep 30[12]'`);
    expect(content).toBe('cleaned\nsleep 301\n[exit code 0]');
  });

  test('a command that kills the sandbox does not break the next one', async () => {
    const { bash } = sandboxedShell();
    const inside = `[ "$(cat /proc/1/comm)" = bwrap ]`;
    await bash(`${inside} && kill -9 2 && sleep 20`);
    expect((await bash(`${inside} && echo confined`)).content).toBe('confined\n[exit code 0]');
  });
});
