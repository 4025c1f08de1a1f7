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

    const { netChanges, withoutHolders } = await import('../checkpoints/plan.ts');
    const changes = withoutHolders(netChanges(history.slice(start)));
    if (changes.length === 0) return store.notify('info', `The agent has changed no files in ${span}.`);
    const { Copies } = await import('../checkpoints/copies.ts');
    const { describe, viewOf } = await import('../checkpoints/preview.ts');
    await ui.show(`Changed in ${span}`, await viewOf(changes, describe, paths.cwd, new Copies(paths)));
  },
});
