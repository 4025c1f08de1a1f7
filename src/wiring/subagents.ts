import { runSubagent } from '../agent/subagent.ts';
import type { Parts } from '../agent/turn.ts';
import type { Tool } from '../core/tool.ts';
import type { ConversationHooks } from '../hooks/hooks.ts';
import type { Mcp } from '../mcp/mcp.ts';
import { withSearchOnly } from '../permissions/search-only.ts';
import { SUBAGENT_PROMPT, systemPrompt } from '../prompt/system.ts';
import type { Shell } from '../shell/shell.ts';
import type { Skills } from '../skills/skills.ts';
import { taskTool } from '../tools/task.ts';
import type { Base } from './base.ts';
import { equip } from './equipment.ts';

interface Options {
  /** What a child shares with its parent: the gate, the limits, undo and the audit log. */
  parent(): Parts;
  shell: Shell;
  mcp: Mcp;
  skills: Skills;
  hooks: ConversationHooks;
}

/** The `task` tool. A child does not get it, so subagents do not nest. */
export function subagentTool(base: Base, { parent, shell, mcp, skills, hooks }: Options): Tool {
  return taskTool(skills.subagents, (task, kind, context) => {
    const prompt = systemPrompt(SUBAGENT_PROMPT, kind?.prompt);
    const equipment = equip(base, { prompt, shell: shell.fork(), mcp, tools: skills.tools, mayUse: kind?.mayUse });
    const provider = kind?.model ? base.models.forSubagent(kind.model) : base.provider();
    const { gate } = parent();
    const parts: Parts = {
      ...parent(),
      ...equipment.parts,
      provider: () => provider,
      hooks: hooks.forSubagent(kind?.name ?? 'general-purpose'),
      gate: kind?.searchOnly ? withSearchOnly(gate) : gate,
    };
    return runSubagent(parts, task, context);
  });
}
