import { compact } from '../agent/compaction.ts';
import type { SendOptions } from '../agent/handle.ts';
import type { Turn } from '../agent/turn.ts';
import { compactCommand } from '../commands/compact.ts';
import { conversationCommands } from '../commands/conversations.ts';
import { costCommand } from '../commands/cost.ts';
import { diffCommand } from '../commands/diff.ts';
import { initCommand } from '../commands/init.ts';
import { jobsCommand } from '../commands/jobs.ts';
import { loginCommand } from '../commands/login.ts';
import { modeCommand } from '../commands/mode.ts';
import { modelCommand } from '../commands/model.ts';
import { permissionsCommand } from '../commands/permissions.ts';
import { redoCommand } from '../commands/redo.ts';
import { trustCommand } from '../commands/trust.ts';
import { undoCommand } from '../commands/undo.ts';
import type { Paths } from '../config/paths.ts';
import type { Command } from '../core/command.ts';
import type { Content } from '../core/message.ts';
import type { Mcp } from '../mcp/mcp.ts';
import type { Shell } from '../shell/shell.ts';
import type { Skills } from '../skills/skills.ts';
import type { Base } from './base.ts';
import type { Safety } from './safety.ts';

interface Options {
  safety: Safety;
  shell: Shell;
  skills: Skills;
  mcp: Mcp;
  chore(typed: string, run: (turn: Turn) => Promise<void>): Promise<void>;
  send(text: string, options: SendOptions): void;
  /** The user's own, also during the demo. */
  launchPaths: Paths;
}

/** Every slash command. A built-in one wins over a user's of the same name. */
export function commandsOf(base: Base, { safety, shell, skills, mcp, chore, send, launchPaths }: Options): Command[] {
  const { store, models } = base;
  const sendFor = (text: string, shown: string, attached?: Content[]) => send(text, { shown, attached });
  const commands = [
    ...(base.isDemo ? [] : [modelCommand(models), loginCommand(models)]),
    modeCommand(base),
    permissionsCommand(safety.gate.rules),
    ...conversationCommands(store, launchPaths),
    compactCommand((focus) => chore('/compact', (turn) => compact(turn, { focus }))),
    undoCommand(safety.undoOptions),
    redoCommand(safety.undoOptions),
    diffCommand(safety.undoOptions),
    jobsCommand(shell),
    costCommand(store),
    initCommand(sendFor),
    trustCommand(base.paths, base.setup.project.files, store),
    ...mcp.commands(sendFor),
    ...skills.commands(sendFor),
  ];
  const names = new Set<string>();
  return commands.filter(({ name }) => !names.has(name) && names.add(name));
}
