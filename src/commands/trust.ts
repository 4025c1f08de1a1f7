import type { Paths } from '../config/paths.ts';
import { type ProjectFile, saveTrust } from '../config/trust.ts';
import type { Command } from '../core/command.ts';
import { messagesOf } from '../store/selectors.ts';
import type { Store } from '../store/store.ts';

export const trustCommand = (paths: Paths, files: ProjectFile[], store: Store): Command => ({
  name: 'trust',
  description: "Choose whether this folder's own settings count",
  async run(_, ui) {
    if (files.length === 0) throw new Error('This folder has no settings, servers, skills or keys of its own.');
    const { key } = await ui.ask({
      kind: 'confirm',
      title: 'Trust this folder?',
      detail: 'These files can run programs, loosen permissions and choose where your code is sent.',
      view: { kind: 'text', text: files.map((file) => file.shown).join('\n') },
      choices: [
        { key: 'y', label: 'trust them until they change' },
        { key: 'n', label: 'work without them' },
      ],
    });
    saveTrust(paths, files, key === 'y');
    // Settings are read as a conversation opens, so this one is opened again.
    const { history, status } = store.getState();
    const { conversationId: id } = status;
    // Asked at the start, the user has chosen no mode yet, and the folder's own may count.
    const mode = status.trustUnknown ? undefined : status.mode;
    await ui.open(messagesOf(history).length > 0 ? { kind: 'resume', id, mode } : { kind: 'new', mode });
  },
});
