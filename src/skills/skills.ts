import { skillsCommand } from '../commands/skills.ts';
import type { Paths } from '../config/paths.ts';
import type { Command } from '../core/command.ts';
import { messageOf } from '../core/errors.ts';
import type { Notify } from '../core/event.ts';
import type { Tool } from '../core/tool.ts';
import { skillTool } from '../tools/skill.ts';
import { type Prompt, type Subagent, toCommand, toSkill, toSubagent } from './definitions.ts';
import { expandCommand, expandSkill } from './expand.ts';
import { type Found, findFiles, type Kind, projectFolders, userFolders } from './folders.ts';
import { type Markdown, readMarkdown } from './markdown.ts';

/** Sends the model `text`, while the chat shows what the user typed. */
export type Send = (text: string, shown: string) => void;

interface Options {
  paths: Paths;
  /** Whether the project's own files count. */
  trusted: boolean;
  notify: Notify;
}

export interface Skills {
  /** The `skill` tool, whose description lists the skills. Empty when the model has none to load. */
  tools: Tool[];
  subagents: Subagent[];
  /** The skills' folders, which the model must be able to read. */
  readable: string[];
  /** `/skills`, then one for each skill and command file. */
  commands(send: Send): Command[];
}

export async function loadSkills(options: Options): Promise<Skills> {
  const skills = await loadAll('skills', toSkill, options);
  const commandFiles = await loadAll('commands', toCommand, options);
  const subagents = await loadAll('agents', toSubagent, options);
  const forModel = skills.filter((skill) => skill.forModel);
  const forUser = skills.filter((skill) => skill.forUser);
  const commands = commandFiles.filter(({ name }) => !forUser.some((skill) => skill.name === name));
  return {
    tools: forModel.length > 0 ? [skillTool(forModel)] : [],
    subagents,
    readable: skills.map((skill) => skill.folder),
    commands: (send) => [
      skillsCommand(skills, commands, subagents),
      ...forUser.map((skill) => slashCommand(skill, expandSkill, send)),
      ...commands.map((command) => slashCommand(command, expandCommand, send)),
    ],
  };
}

/** The first file of each name wins, and the project comes before the user. */
async function loadAll<T extends { name: string }>(
  kind: Kind,
  define: (found: Found, markdown: Markdown) => T,
  { paths, trusted, notify }: Options,
): Promise<T[]> {
  const skip = (path: string, error: unknown) => notify('warning', `Skipped ${path}: ${messageOf(error)}.`);
  const folders = [...(trusted ? projectFolders(paths, kind) : []), ...userFolders(paths, kind)];
  const byName = new Map<string, T>();
  for (const found of folders.flatMap((folder) => findFiles(folder, kind, skip))) {
    try {
      const definition = define(found, await readMarkdown(found.file));
      if (!byName.has(definition.name)) byName.set(definition.name, definition);
    } catch (error) {
      skip(found.file, error);
    }
  }
  return [...byName.values()];
}

function slashCommand<T extends Prompt>(
  prompt: T,
  expand: (prompt: T, argument: string) => string,
  send: Send,
): Command {
  const { name, description, argumentHint } = prompt;
  return {
    name,
    description,
    argumentHint,
    whileWorking: true,
    async run(argument) {
      send(expand(prompt, argument), `/${name} ${argument}`.trim());
    },
  };
}
