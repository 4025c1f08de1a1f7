import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { ourToolName } from '../core/claude-names.ts';
import { oneLine, printable } from '../core/text.ts';
import type { Found } from './folders.ts';
import type { Markdown } from './markdown.ts';

const DESCRIPTION_LIMIT = 1024;

/** Instructions kept in a file: a skill, or a Markdown slash command. */
export interface Prompt {
  name: string;
  description: string;
  body: string;
  file: string;
  argumentHint?: string;
}

export interface Skill extends Prompt {
  /** The real path of the folder that holds the skill's other files. */
  folder: string;
  forModel: boolean;
  forUser: boolean;
}

export interface Subagent {
  name: string;
  description: string;
  prompt: string;
  file: string;
  model?: string;
  /** Whether it may have the tool of this name. */
  mayUse(tool: string): boolean;
  /** It has bash only in place of Claude Code's search tools, so its commands must change nothing. */
  searchOnly: boolean;
}

export function toCommand(found: Found, { fields, body }: Markdown): Prompt {
  if (!body) throw new Error('it is empty');
  return {
    name: checkedName(found.name),
    description: textField(fields, 'description') ?? oneLine(printable(body).replace(/^#+|\n.*/gs, ''), 100),
    body,
    file: found.file,
    argumentHint: textField(fields, 'argument-hint'),
  };
}

export function toSkill(found: Found, { fields, body }: Markdown): Skill {
  return {
    ...identity(found, fields),
    body,
    argumentHint: textField(fields, 'argument-hint'),
    folder: realpathSync(dirname(found.file)),
    forModel: !/^(true|yes)$/i.test(textField(fields, 'disable-model-invocation') ?? ''),
    forUser: !/^(false|no)$/i.test(textField(fields, 'user-invocable') ?? ''),
  };
}

export function toSubagent(found: Found, { fields, body }: Markdown): Subagent {
  const model = textField(fields, 'model');
  const allowed = toolList(fields, 'tools');
  const denied = toolList(fields, 'disallowedtools') ?? [];
  const listed = (tool: string) => (!allowed || covers(allowed, tool)) && !covers(denied, tool);
  const searchOnly = !listed('bash') && !covers(denied, 'bash') && ['Grep', 'Glob', 'LS'].some(listed);
  /** Tools that the listed ones cannot do without, as a command that runs on becomes a job. */
  function isImplied(tool: string): boolean {
    if (covers(denied, tool)) return false;
    if (tool === 'mcp_search' || tool === 'mcp_call') return allowed?.some((name) => name.startsWith('mcp__')) ?? false;
    return tool === 'bash' ? searchOnly : tool === 'job' && listed('bash');
  }
  return {
    ...identity(found, fields),
    prompt: body,
    model: model === 'inherit' ? undefined : model,
    mayUse: (tool) => listed(tool) || isImplied(tool),
    searchOnly,
  };
}

function identity(found: Found, fields: Markdown['fields']) {
  const description = textField(fields, 'description');
  if (!description) throw new Error('its front matter has no description');
  return { name: checkedName(textField(fields, 'name') ?? found.name), description, file: found.file };
}

function checkedName(given: string): string {
  const name = given.trim().replace(/\s+/g, '-').toLowerCase();
  if (/^[\p{L}\p{M}\p{N}_.:-]{1,64}$/u.test(name)) return name;
  throw new Error(`its name, "${oneLine(printable(given), 80)}", must be 1 to 64 letters, digits and hyphens`);
}

function textField(fields: Markdown['fields'], key: string): string | undefined {
  const value = fields[key] ?? '';
  if (typeof value !== 'string') throw new Error(`its ${key} must be text`);
  return oneLine(printable(value), DESCRIPTION_LIMIT) || undefined;
}

/** A YAML list, or names with commas or spaces between them. A pattern, as in Bash(git *), is left to the rules. */
function toolList(fields: Markdown['fields'], key: string): string[] | undefined {
  if (!fields[key]) return undefined;
  const items = [fields[key]].flat();
  if (items.some((item) => typeof item !== 'string')) throw new Error(`its ${key} must be a list of names`);
  const names = items.join(' ').replace(/\([^)]*\)/g, '');
  return (names.match(/[^\s,]+/g) ?? []).map(ourToolName);
}

/** A name may end in `*`, and a server's name stands for all of its tools. */
const covers = (names: string[], tool: string) =>
  names.some((name) => (name.endsWith('*') ? tool.startsWith(name.slice(0, -1)) : `${tool}__`.startsWith(`${name}__`)));
