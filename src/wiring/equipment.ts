import type { Parts } from '../agent/turn.ts';
import type { Tool } from '../core/tool.ts';
import type { Mcp } from '../mcp/mcp.ts';
import { createSurroundings } from '../prompt/surroundings.ts';
import { systemPrompt } from '../prompt/system.ts';
import type { Shell } from '../shell/shell.ts';
import { bashTool } from '../tools/bash.ts';
import { calculate } from '../tools/calculate.ts';
import { currentTime } from '../tools/current-time.ts';
import { fileTools } from '../tools/file-tools.ts';
import { jobTool } from '../tools/job.ts';
import { specOf } from '../tools/spec.ts';
import type { Base } from './base.ts';

interface Options {
  prompt: string;
  shell: Shell;
  mcp: Mcp;
  /** Beside those that every agent has. */
  tools: Tool[];
  /** For the model to hear at its first step. */
  news?: string[];
  mayUse?(tool: string): boolean;
}

/** The prompt, tools and surroundings of one agent. Each subagent is equipped anew. */
export function equip(base: Base, { prompt, shell, mcp, tools: more, news = [], mayUse = () => true }: Options) {
  const files = fileTools(base.paths);
  const all: Tool[] = [bashTool(shell), jobTool(shell), ...files.tools, ...more, calculate, currentTime];
  const tools = all.filter(({ name }) => mayUse(name));
  const surroundings = createSurroundings(base.paths, base.store, () => [...news.splice(0), ...shell.news()]);

  const parts: Pick<Parts, 'surroundings' | 'prefix' | 'findTool'> = {
    surroundings,
    prefix: async () => ({
      system: systemPrompt(prompt, Object.values(surroundings.basics()).join('\n'), base.settings.appendSystemPrompt),
      tools: [...tools, ...(await mcp.toolsAtStart(mayUse))].map(specOf),
    }),
    findTool: async (name) => tools.find((tool) => tool.name === name) ?? mcp.find(name, mayUse),
  };
  return { parts, seen: files.seen, surroundings };
}
