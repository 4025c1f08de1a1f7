import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { render as renderInk, Text } from 'ink';
import { render } from 'ink-testing-library';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Composer, useComposerHeight } from '../../components/Composer.tsx';
import { createComposer } from '../../components/editor/composer.ts';
import { unstyled } from '../../components/text/styles.ts';
import { scratch } from '../support/scratch.ts';
import { keysOf } from './editor/support.ts';

function start() {
  const cwd = scratch();
  const commands = () => [
    { name: 'help', description: 'Show the keys' },
    { name: 'compact', argumentHint: '[focus]', description: 'Summarise the conversation so far' },
  ];
  const composer = createComposer({ historyFile: join(cwd, 'history'), cwd, commands, onSubmit() {} });
  function Parent() {
    return (
      <>
        <Text>height {useComposerHeight(composer, 40, 3)}</Text>
        <Composer composer={composer} width={40} maxRows={3} top={1} placeholder="Ask anything" focused />
      </>
    );
  }
  return { app: <Parent />, press: (script: string) => keysOf(script).map(composer.handleKey) };
}

function draw() {
  const { app, press } = start();
  const { lastFrame, unmount } = render(app);
  onTestFinished(unmount);
  const shows = (...rows: string[]) =>
    vi.waitFor(() => expect(unstyled(lastFrame()).split('\n')).toEqual(rows), 20_000);
  return { press, shows };
}

test('shows a placeholder, then the commands above the draft', async () => {
  const { press, shows } = draw();
  await shows('height 1', ' › Ask anything');
  press('/');
  await shows('height 3', ' ▸ /help             Show the keys', '   /compact [focus]  Summarise the conv…', ' › /');
});

test('a tall draft scrolls only when the caret leaves the box', async () => {
  const { press, shows } = draw();
  press('a<ctrl+j>b<ctrl+j>c<ctrl+j>d');
  await shows('height 3', ' ↑ b', '   c', '   d');
  press('<up><up>!');
  await shows('height 3', ' ↑ b!', '   c', '   d');
  press('<up>');
  await shows('height 3', ' › a', '   b!', ' ↓ c');
});

test('the real cursor stands on the caret', async () => {
  const { app, press } = start();
  const stdout = Object.assign(new PassThrough(), { isTTY: true, columns: 40, rows: 10 });
  let written = '';
  stdout.on('data', (chunk) => {
    written += chunk;
  });
  onTestFinished(renderInk(app, { stdout, interactive: true, patchConsole: false }).unmount);
  press('ab漢字<left>');
  await vi.waitFor(() => expect(written).toContain('\x1b[1A\x1b[8G\x1b[?25h'), 20_000);
});
