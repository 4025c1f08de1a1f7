import { writeFileSync } from 'node:fs';
import type { Paths } from '../config/paths.ts';
import type { Command } from '../core/command.ts';
import { codeOf } from '../core/errors.ts';
import { absolutePath } from '../files/paths.ts';
import { listSaved, titleOf } from '../sessions/catalogue.ts';
import { messagesOf } from '../store/selectors.ts';
import type { Store } from '../store/store.ts';

/** `/clear`, `/resume`, `/fork` and `/export`. `paths` is where conversations are kept. */
export function conversationCommands(store: Store, paths: Paths): Command[] {
  const { conversationId: id } = store.getState().status;
  // Going to another conversation must never loosen what the user has just chosen.
  const mode = () => store.getState().status.mode;
  const requireMessages = () => {
    if (messagesOf(store.getState().history).length === 0) throw new Error('This conversation is still empty.');
  };
  return [
    {
      name: 'clear',
      description: 'Start a new conversation',
      run: (_, ui) => ui.open({ kind: 'new', mode: mode() }),
    },
    {
      name: 'resume',
      description: "Go back to one of this folder's conversations",
      argumentHint: '[id]',
      async run(wanted, ui) {
        const others = wanted ? [] : listSaved(paths).filter((saved) => saved.id !== id);
        if (!wanted && others.length === 0) throw new Error('This folder has no other conversation.');
        const items = others.map((saved) => ({
          label: titleOf(saved),
          detail: `${ago(saved.changedAt)} · ${saved.id.slice(0, 8)}`,
          value: saved.id,
        }));
        const chosen = wanted || (await ui.pick('Resume a conversation', items));
        if (chosen) await ui.open({ kind: 'resume', id: chosen, mode: mode() });
      },
    },
    {
      name: 'fork',
      description: 'Go on in a copy, and keep this conversation as it is',
      async run(_, ui) {
        requireMessages();
        await ui.open({ kind: 'fork', id, mode: mode() });
      },
    },
    {
      name: 'export',
      description: 'Save the conversation as Markdown',
      argumentHint: '[file]',
      whileWorking: true,
      async run(name, ui) {
        requireMessages();
        const given = name || (await ui.prompt('Export to', { initial: `conversation-${id.slice(0, 8)}.md` }));
        if (!given) return;
        const file = absolutePath(given, paths);
        const { toMarkdown } = await import('../sessions/markdown.ts');
        try {
          writeFileSync(file, toMarkdown(store.getState().history), { flag: 'wx' });
        } catch (error) {
          throw codeOf(error) === 'EEXIST' ? new Error(`${file} exists already. Choose another name.`) : error;
        }
        store.notify('info', `Exported to ${file}`);
      },
    },
  ];
}

function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / (24 * 60))} days ago`;
}
