import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readProc } from '../../src/shell/processes.ts';
import { watchForStatus } from '../../src/shell/script.ts';
import { hasBubblewrap, sandboxedShell } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';
import { isRunning, processesNamed, testShell, until } from '../support/shell.ts';

const PROBE = `echo $PPID; stty -a; perl -MFcntl -e 'print O_NONBLOCK & fcntl STDIN, F_GETFL, 0'; read -t 0 && echo keys wait`;

/** Runs a command, then enough others that one gets its terminal if that is used again. */
async function after(run) {
  const shell = testShell();
  const keeper = Number((await run(shell)).content.match(/keeper (\d+)/)[1]);
  await until(() => !isRunning(keeper) || readProc(`${keeper}/task/${keeper}/children`));
  const keepers = [];
  const states = new Set();
  for (let count = 0; count < 3; count++) {
    const [, pid, state] = (await shell.bash(PROBE)).content.match(/^(\d+)\n(.*)/s);
    keepers.push(Number(pid));
    states.add(state);
  }
  return { isReused: keepers.includes(keeper), states };
}

const command = (text) => (shell) => shell.bash(`echo keeper $PPID; ${text}`);

test('every announcement is heard and taken out, wherever the output is cut', () => {
  const output = '\x1b]12;0\x07no \x1b[1mbash\x1b]12;127\x07.';
  for (let cut = 0; cut < output.length; cut++) {
    const [texts, statuses] = [[], []];
    const filter = watchForStatus(
      '12',
      (text) => texts.push(text),
      (status) => statuses.push(status),
    );
    filter(output.slice(0, cut));
    filter(output.slice(cut));
    expect([texts.join(''), statuses]).toEqual(['no \x1b[1mbash.', [0, 127]]);
  }
});

/** Waits, with no fork of its own, until the next command's bash is in the sandbox. */
const UNTIL_SPARE = `until [ "$spare" ]; do
  for p in /proc/[0-9]*; do read -r name <$p/comm && [[ $name = bash && $p != /proc/$$ ]] && spare=1; done 2>/dev/null
done`;

test.runIf(hasBubblewrap)('a hidden file that goes while a sandboxed command runs is not made again', async () => {
  const cwd = scratch({ kube: 'secret' });
  const { bash, shown } = sandboxedShell({ cwd, env: { KUBECONFIG: join(cwd, 'kube') } });
  const result = bash(`${UNTIL_SPARE}; echo started; until [ -e go ]; do sleep 0.01; done`);
  await shown(({ lines }) => lines.includes('started'));
  rmSync(join(cwd, 'kube'));
  writeFileSync(join(cwd, 'go'), '');
  await result;
  // This is when the first command's terminal would get its next sandbox.
  await bash('sleep 0.1');
  expect(existsSync(join(cwd, 'kube'))).toBe(false);
});

describe.runIf(process.platform === 'linux')("a command's terminal", () => {
  test('goes to a later command, as it was at the start', async () => {
    const { isReused, states } = await after(command(`perl -MFcntl -e 'fcntl STDIN, F_SETFL, O_NONBLOCK'`));
    expect(isReused).toBe(true);
    expect(states.size).toBe(1);
  });

  test.each(['stty -echo', 'stty cols 20', 'stty raw'])('is not used again after %s', async (change) => {
    const { isReused, states } = await after(command(change));
    expect(isReused).toBe(false);
    expect(states.size).toBe(1);
  });

  test('is not used again once it has been typed into, so unread keys reach no other command', async () => {
    const { isReused, states } = await after(async ({ bash, job }) => {
      await bash('read -r; echo keeper $PPID');
      return job(1, { input: 'one\ntwo\n' });
    });
    expect(isReused).toBe(false);
    expect([...states].join()).not.toContain('keys wait');
  });
});

describe.runIf(hasBubblewrap)("a sandboxed command's terminal", () => {
  const WHICH = 'echo $CODING_AGENT_MARK';
  const firstLine = ({ content }) => content.split('\n')[0];

  test('goes to a later one, in a new sandbox that still confines', async () => {
    const { bash, home } = sandboxedShell({ homeFiles: { '.ssh/id': 'private key' } });
    const used = new Set();
    const again = await until(async () => {
      const result = await bash(`${WHICH}; mkdir /dev/own && echo fresh; touch ~/new; cat ~/.ssh/id`);
      if (used.has(firstLine(result))) return result;
      used.add(firstLine(result));
    });
    expect(again.content).toMatch(/^\d+\nfresh\n/);
    expect(again.content).not.toContain('private key');
    expect(existsSync(join(home, 'new'))).toBe(false);
  });

  test('never goes to a command outside the sandbox, nor the other way', async () => {
    const { bash, userBash } = sandboxedShell();
    const [inside, outside] = [new Set(), new Set()];
    for (const run of [bash, bash, userBash, bash, userBash, userBash, bash, bash, bash, userBash]) {
      (run === bash ? inside : outside).add(firstLine(await run(`${WHICH}; sleep 0.02`)));
    }
    expect([...inside, ...outside].join()).toMatch(/^\d+(,\d+)+$/);
    expect(inside.intersection(outside)).toEqual(new Set());
  });

  test('is replaced ahead of need once its modes have changed', async () => {
    const { bash } = sandboxedShell();
    for (let count = 0; count < 4; count++) {
      const { content } = await bash(`stty -a; stty -echo; ${UNTIL_SPARE}; echo 'spare waits'`);
      expect(content).toMatch(/\secho\s.*spare waits/s);
    }
  });

  // The script goes when the watchdog is told to forget the terminal's pid.
  const SCRIPT = 'readlink /proc/$$/fd/199';

  test('is given up when the command is stopped', async () => {
    const { bash, shown, interrupt } = sandboxedShell();
    const result = bash(`${SCRIPT}; sleep 60`);
    const [script] = (await shown(({ lines }) => lines.length > 1)).lines;
    expect(existsSync(script)).toBe(true);
    await Promise.all([interrupt(), result]);
    expect(existsSync(script)).toBe(false);
  });

  test('is given up if it is killed between two commands', async () => {
    const script = firstLine(await sandboxedShell().bash(SCRIPT));
    const keeper = processesNamed('/bin/sh').find((pid) => readProc(`${pid}/cmdline`).includes(script));
    expect(existsSync(script)).toBe(true);
    process.kill(keeper, 'SIGKILL');
    await until(() => !existsSync(script));
  });
});
