import type { Agent } from '../../agent/handle.ts';
import type { Command, Item, Ui } from '../../core/command.ts';
import type { Editor } from './editor.ts';
import { markdownOf } from './views.ts';

/** An editor changes conversations in its own way, and a key must not be typed into a chat. */
const LEFT_OUT = ['clear', 'resume', 'fork', 'login'];

export const commandsFor = (agent: Agent): Command[] => agent.commands().filter(({ name }) => !LEFT_OUT.includes(name));

/** What a slash command can do in an editor, which has yes-or-no questions but no lists to pick from. */
export function uiFor(editor: Editor, open: Ui['open']): Ui {
  async function list<T>(title: string, items: Item<T>[]): Promise<undefined> {
    const lines = items.map(({ label, detail }) => `- ${label}${detail ? `: ${detail}` : ''}`);
    editor.say(`**${title}**\n\n${lines.join('\n')}`);
  }
  return {
    show: async (title, view) => editor.say(`**${title}**\n\n${markdownOf(view)}`),
    ask: (question) => editor.ask(question),
    pick: list,
    async pickMany() {
      throw new Error('Choosing from a list needs the full screen.');
    },
    async prompt(title) {
      throw new Error(`${title}: write that after the command.`);
    },
    open,
    // The editor's own input box and window are out of reach.
    setDraft() {},
    watch() {},
    quit() {},
  };
}
