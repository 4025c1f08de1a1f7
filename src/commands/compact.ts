import type { Command } from '../core/command.ts';

export const compactCommand = (compact: (focus: string) => Promise<void>): Command => ({
  name: 'compact',
  description: 'Summarise the conversation to free up context',
  argumentHint: '[focus]',
  run: compact,
});
