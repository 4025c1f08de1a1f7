import { type CheckpointOptions, promptOf } from '../checkpoints/checkpoints.ts';
import type { Command } from '../core/command.ts';

export const diffCommand = ({ store, paths }: CheckpointOptions): Command => ({
  name: 'diff',
  description: 'Show what the agent has changed, in all or in the last turn',
  argumentHint: '[last]',
  whileWorking: true,
  async run(argument, ui) {
    const scope = argument.trim().toLowerCase();
    if (scope && scope !== 'last') throw new Error('/diff takes "last", or nothing.');
    const { history } = store.getState();
    const start = scope ? history.findLastIndex((entry) => promptOf(entry) !== undefined) : 0;
    const span = scope ? 'the last turn' : 'this conversation';

    const { viewOfChanges } = await import('../checkpoints/preview.ts');
    const view = await viewOfChanges(history.slice(start), paths);
    if (view) await ui.show(`Changed in ${span}`, view);
    else store.notify('info', `The agent has changed no files in ${span}.`);
  },
});
