import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cleanEnv, LAUNCHER } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/served.ts';
import { keys, Terminal } from '../support/terminal.ts';

/** Loaded before the program. It fails on a signal, in the way that FAULT names. */
const FAULTS = `
  require('node:fs').writeSync(1, 'pid ' + process.pid + '\\n');
  const fail = () => { throw new Error('planted fault'); };
  process.on('SIGUSR2', {
    rejection: () => { Promise.resolve().then(fail); },
    exception: fail,
    // The status bar calls this for the cost.
    render: () => { Number.prototype.toFixed = fail; process.emit('SIGWINCH'); },
  }[process.env.FAULT] ?? fail);
`;

/** Runs the program from an interactive shell, which then prints its exit code and whether the terminal is as before. */
async function startFromShell(fault?: string) {
  const cwd = scratch();
  writeFileSync(join(cwd, 'faults.cjs'), FAULTS);
  const env = cleanEnv({ url: (await serve([])).url, env: { FAULT: fault, PS1: 'shell> ', LAUNCHER } });
  const app = new Terminal('bash', ['--norc', '--noediting', '-i'], { cwd, env });
  // The inner shell has no job control, so it does not repair the terminal itself.
  app.type(`sh -c 'was=$(stty -g); node -r ./faults.cjs "$LAUNCHER"; c=$?; [ $was = $(stty -g) ] && echo "code $c"'\r`);
  await app.waitFor('○ ready');
  return Object.assign(app, { programPid: Number(/pid (\d+)/.exec(app.raw)?.[1]) });
}

function expectRestored(app: Terminal) {
  const { bracketedPasteMode, mouseTrackingMode, wraparoundMode } = app.emulator.modes;
  expect([app.isAlternate, app.cursor.visible]).toEqual([false, true]);
  expect([bracketedPasteMode, mouseTrackingMode, wraparoundMode]).toEqual([false, 'none', true]);
  expect(app.raw.match(/\x1b\[(>1u|<u)/g)?.join('')).toMatch(/^(\x1b\[>1u\x1b\[<u)+$/);
}

test.each([
  ['SIGTERM', 143],
  ['SIGHUP', 129],
])('%s restores the terminal', async (signal, code) => {
  const app = await startFromShell();
  process.kill(app.programPid, signal);
  await app.waitFor(`code ${code}`);
  expectRestored(app);
});

test.each(['rejection', 'exception', 'render'])('a crash by %s restores the terminal, then says why', async (fault) => {
  const app = await startFromShell(fault);
  process.kill(app.programPid, 'SIGUSR2');
  await app.waitFor(/planted fault.*code 1/s);
  expectRestored(app);
});

test('Ctrl+Z gives the shell its terminal, fg brings the draft back at the new size, and quitting restores the terminal', async () => {
  const app = await startFromShell();
  app.type(`qui${keys.ctrl('z')}`);
  await app.waitFor(/Stopped.*shell>/s);
  expectRestored(app);
  app.resize(60, 20);
  app.type('fg\r');
  await app.waitFor(/^╭ Chat ─{52}╮\n.*› qui\n/s);
  app.type('t\r');
  await app.waitFor('code 0');
  expectRestored(app);
});
