import type { Item, Ui } from '../../src/core/command.ts';
import type { Dialog } from '../dialogs/dialog.ts';
import { pickerDialog } from '../dialogs/picker.ts';
import { promptDialog } from '../dialogs/prompt.ts';
import { questionDialog } from '../dialogs/question.ts';
import { viewerDialog } from '../dialogs/viewer.ts';
import { rowsOfView } from '../panes/call-rows.ts';
import { pick } from './moving.ts';
import type { Screen } from './state.ts';

/** Shows a dialog until it calls `done`, after any that are open and before the agent's question. */
export function showDialog<T>(screen: Screen, create: (done: (result: T) => void) => Dialog): Promise<T> {
  return new Promise((resolve) => {
    const dialog = create((result) => {
      screen.setState(({ dialogs }) => ({ dialogs: dialogs.filter((each) => each !== dialog), typing: false }));
      resolve(result);
    });
    screen.setState(({ dialogs }) => ({
      dialogs: dialogs.toSpliced(dialogs.filter((each) => each.questionId === undefined).length, 0, dialog),
    }));
  });
}

export const uiOf = (screen: Screen): Ui => ({
  show: (title, view) =>
    showDialog(screen, (done) => viewerDialog(title, (columns) => rowsOfView(view, columns), done)),
  ask: (question) => showDialog(screen, (done) => questionDialog(question, done)),
  pick: async <T>(title: string, items: Item<T>[]) =>
    (await showDialog<T[] | undefined>(screen, (done) => pickerDialog({ title, items }, done)))?.[0],
  pickMany: (title, items, detail) =>
    showDialog(screen, (done) => pickerDialog({ title, items, detail, many: true }, done)),
  prompt: (title, options = {}) => showDialog(screen, (done) => promptDialog(title, options, done)),
  setDraft: (text) => screen.getState().composer.setDraft(text),
  watch: (callId) => pick(screen, callId),
  async open(conversation) {
    const agent = await screen.host.open(conversation);
    const old = screen.getState().agent;
    screen.setState({ agent });
    await old.close();
  },
  quit: () => screen.host.quit(),
});
