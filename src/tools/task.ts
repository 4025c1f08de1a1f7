import * as z from 'zod';
import { defineTool, type ToolContext, type ToolResult } from '../core/tool.ts';
import type { Subagent } from '../skills/definitions.ts';
import { listing } from '../skills/listing.ts';

const LISTING_BYTES = 1500;

type Delegate = (prompt: string, agent: Subagent | undefined, context: ToolContext) => Promise<ToolResult>;

export function taskTool(agents: Subagent[], delegate: Delegate) {
  const kinds =
    agents.length > 0 ? `agent, if given, is one of:\n${listing(agents, LISTING_BYTES)}` : 'Leave agent out.';
  return defineTool({
    name: 'task',
    description: `Give a self-contained job to a subagent, which sees only the prompt and returns only its answer. Several in one reply run side by side. ${kinds}`,
    schema: z.object({ prompt: z.string().min(1), agent: z.string().optional() }),
    // Each of the child's own calls is judged as it comes.
    effects: () => [],
    async run({ prompt, agent: name }, context) {
      const agent = agents.find((each) => each.name === name);
      if (name && !agent) throw new Error(`There is no subagent named ${name}. ${kinds}`);
      return delegate(prompt, agent, context);
    },
  });
}
