import type { Command } from '../core/command.ts';

const PROMPT = `Look through this project, then write AGENTS.md at its root, or improve the one that is there.
It is read by coding agents at the start of every conversation, so keep it under a page: what the project is, the exact commands to build, test and lint it, how the code is laid out, and the conventions that a newcomer would get wrong.
Write only what you have checked, and take over what still holds from CLAUDE.md or other agents' rule files.`;

export const initCommand = (send: (text: string, shown: string) => void): Command => ({
  name: 'init',
  description: 'Draft an AGENTS.md for this project',
  run: async () => send(PROMPT, '/init'),
});
