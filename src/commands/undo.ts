import { type CheckpointOptions, promptOf } from '../checkpoints/checkpoints.ts';
import type { Command, Ui } from '../core/command.ts';
import type { Entry } from '../core/entry.ts';
import { oneLine, plural } from '../core/text.ts';
import { callsOf } from '../store/selectors.ts';

interface Turn {
  start: Entry;
  prompt: string;
}

export const undoCommand = (options: CheckpointOptions): Command => ({
  name: 'undo',
  description: 'Put the files and the conversation back to before a turn',
  argumentHint: '[turns | list]',
  async run(argument, ui) {
    const { history, log, jobs } = options.store.getState();
    const turns = history.flatMap((start) => {
      const prompt = promptOf(start);
      return prompt === undefined ? [] : [{ start, prompt }];
    });
    const turn = await chooseTurn(turns.reverse(), argument.trim().toLowerCase(), ui);
    if (!turn) return;

    const undone = history.slice(history.indexOf(turn.start));
    const later = turns.indexOf(turn);
    const calls = callsOf(undone);
    const notes = [
      calls.some(({ name }) => name === 'bash') &&
        'Undo does not reach commits, dependencies, large ignored folders or anything outside the workspace.',
      calls.some(({ name, input }) => name === 'job' || input.background === true) &&
        'What a job changed between calls stays as it is.',
      jobs.some((job) => job.endedAt === undefined) && 'Jobs keep running, and may write again.',
      !argument && turns.length > 1 && '/undo list goes back further.',
    ];
    const { netChanges } = await import('../checkpoints/plan.ts');
    const { takeBack } = await import('../checkpoints/take-back.ts');
    const done = await takeBack(
      {
        verb: 'Undo',
        title: `Undo "${oneLine(turn.prompt, 50)}"${later ? ` and ${plural(later, 'later turn')}` : ''}?`,
        changes: netChanges(undone),
        notes: notes.filter((note) => note !== false),
        entries: (changes) => [
          { type: 'checkpoint', changes, undo: true },
          { type: 'rewind', to: log.indexOf(turn.start) },
        ],
      },
      options,
      ui,
    );
    if (!done) return;
    ui.setDraft(turn.prompt);
    options.store.notify('info', 'Your prompt is back in the input box. To reverse this, clear it and send /redo.');
  },
});

/** `turns` has the newest first. */
async function chooseTurn(turns: Turn[], argument: string, ui: Ui): Promise<Turn | undefined> {
  if (turns.length === 0) throw new Error('There is nothing to undo.');
  if (argument === 'list') {
    const item = (turn: Turn, index: number) => ({
      label: oneLine(turn.prompt, 100),
      detail: `${plural(index + 1, 'turn')} back`,
      value: turn,
    });
    return ui.pick('Go back to before', turns.map(item));
  }
  const turn = turns[Number(argument || 1) - 1];
  if (!turn) throw new Error(`Give /undo a number of turns from 1 to ${turns.length}, or "list".`);
  return turn;
}
