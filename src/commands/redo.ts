import { type CheckpointOptions, promptOf } from '../checkpoints/checkpoints.ts';
import type { Command } from '../core/command.ts';
import type { Entry } from '../core/entry.ts';

export const redoCommand = (options: CheckpointOptions): Command => ({
  name: 'redo',
  description: 'Reverse the last /undo',
  async run(_, ui) {
    const { log } = options.store.getState();
    const to = lastUndo(log);
    const undo = log[to - 1];
    if (undo?.type !== 'checkpoint') throw new Error('There is nothing to redo.');
    const { takeBack } = await import('../checkpoints/take-back.ts');
    await takeBack(
      { verb: 'Redo', title: 'Reverse the last undo?', changes: undo.changes, entries: () => [{ type: 'rewind', to }] },
      options,
      ui,
    );
  },
});

/** The index of the rewind of the latest undo that no redo has reversed and no new turn has followed, else -1. */
function lastUndo(log: readonly Entry[]): number {
  for (let index = log.length - 1; index >= 0; index--) {
    const entry = log[index] as Entry;
    if (promptOf(entry) !== undefined) break;
    if (entry.type !== 'rewind') continue;
    // A redo goes back to an undo's rewind, and an undo to a message.
    if (log[entry.to]?.type !== 'rewind') return index;
    index = Math.min(index, entry.to);
  }
  return -1;
}
