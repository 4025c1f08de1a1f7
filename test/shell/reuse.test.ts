import { describe, expect, test } from 'vitest';
import { readProc } from '../../src/shell/processes.ts';
import { isRunning, testShell, until } from '../support/shell.ts';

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
