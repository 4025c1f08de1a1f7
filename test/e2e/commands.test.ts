import { existsSync, readlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { spawnProgram, startProgram } from '../support/program.ts';
import { hasBubblewrap } from '../support/sandbox.ts';
import { bash, resultsIn, serve, stateFiles } from '../support/served.ts';
import { isRunning, processesNamed, until } from '../support/shell.ts';

const MODES = process.platform !== 'linux' ? [] : hasBubblewrap ? ['yolo', 'auto'] : ['yolo'];

test.each(MODES)('a SIGKILL of the agent leaves nothing running, in %s', async (mode) => {
  const name = `stubborn-${crypto.randomUUID()}`;
  const sleeper = `bash -c 'exec -a ${name} sleep 300'`;
  const server = await serve([
    bash(`trap '' INT TERM HUP; (env -i setsid ${sleeper} &)`),
    bash(`trap '' INT TERM HUP; ${sleeper} & setsid ${sleeper} & ${sleeper}`),
  ]);
  const { child } = spawnProgram(['-p', '--mode', mode, 'go'], server);
  child.stdin.end();
  const pids = await until(() => processesNamed(name).length === 4 && processesNamed(name));
  const scripts = dirname(readlinkSync(`/proc/${pids[0]}/fd/199`));
  expect(existsSync(scripts)).toBe(true);
  child.kill('SIGKILL');
  await until(() => !pids.some(isRunning));
  await until(() => !existsSync(scripts));
});

test('a password typed with Ctrl+T reaches the command, and no request or file', async () => {
  const server = await serve([bash(`read -sp 'Password: ' a; echo "got $a"; touch \${#a}`), 'Signed in.']);
  const app = startProgram(['--mode', 'yolo', 'sign in'], server);
  await app.waitFor('to type the password');
  app.type('\x14');
  await app.waitFor('takes them back');
  app.type('hunter2\r');
  await app.waitFor('Signed in.');
  expect(resultsIn(server.requests[1])).toEqual([
    'Password: got [hidden]\n[The user typed into this terminal]\n[exit code 0]',
  ]);
  expect(existsSync(join(app.cwd, '7'))).toBe(true);
  expect(JSON.stringify([server.requests[1].body, stateFiles(app.home), app.raw])).not.toContain('hunter2');
});
