import type { Command, Ui } from '../../src/core/command.ts';
import { oneLine, plural, printable } from '../../src/core/text.ts';
import { lastReplyOf } from '../../src/store/selectors.ts';
import { viewerDialog } from '../dialogs/viewer.ts';
import { copyToClipboard } from '../terminal/clipboard.ts';
import { helpRows } from './help.ts';
import { hint, type Screen } from './state.ts';
import { showDialog } from './ui.ts';

async function pickCodeBlock(reply: string, ui: Ui): Promise<string | undefined> {
  const { marked } = await import('marked');
  const blocks: { label: string; detail: string; value: string }[] = [];
  marked.walkTokens(marked.lexer(reply), (token) => {
    if (token.type !== 'code') return;
    const detail = `${token.lang ?? ''} ${plural(token.text.split('\n').length, 'line')}`.trim();
    blocks.push({ label: oneLine(token.text, 60), detail, value: token.text });
  });
  if (blocks.length === 0) throw new Error('The last reply has no code block.');
  return blocks.length === 1 ? blocks[0]?.value : ui.pick('Copy which code block?', blocks);
}

async function copy(screen: Screen, argument: string, ui: Ui): Promise<void> {
  if (argument && argument !== 'code')
    throw new Error('Use /copy for the last reply, or /copy code for a code block in it.');
  const reply = lastReplyOf(screen.getState().agent.store.getState().history);
  if (!reply) throw new Error('There is no reply to copy yet.');
  const text = argument ? await pickCodeBlock(reply, ui) : reply;
  if (text === undefined) return;
  const lines = plural(text.split('\n').length, 'line');
  // The text will be pasted into a terminal as likely as not.
  if (await copyToClipboard(printable(text), screen.host.write)) hint(screen, `Copied ${lines}`);
  else hint(screen, `Asked the terminal to copy ${lines} · if it did not, select with Ctrl+O`);
}

/** The screen's own commands around the agent's. */
export function commandsOf(screen: Screen): Command[] {
  return [
    {
      name: 'help',
      description: 'Show the keys and commands',
      whileWorking: true,
      run: () =>
        showDialog(screen, (done) =>
          viewerDialog('Help', (columns, rows) => helpRows(commandsOf(screen), columns, rows), done),
        ),
    },
    ...screen.getState().agent.commands(),
    {
      name: 'copy',
      argumentHint: '[code]',
      description: 'Copy the last reply, or a code block in it',
      whileWorking: true,
      run: (argument, ui) => copy(screen, argument, ui),
    },
    { name: 'quit', description: 'Quit', whileWorking: true, run: async (_, ui) => ui.quit() },
  ];
}
