import { relative } from 'node:path';
import type { Paths } from '../config/paths.ts';
import { claudeNamesOf, ourToolName } from '../core/claude-names.ts';
import { type Call, type ResultMessage, textOf } from '../core/message.ts';
import { absolutePath } from '../files/paths.ts';
import { matchesText } from '../permissions/rules.ts';

type Input = Record<string, unknown>;

/** For each tool, Claude Code's names for the arguments that it calls something else. */
const RENAMED: Record<string, Record<string, string>> = {
  bash: { background: 'run_in_background' },
  read_file: { path: 'file_path' },
  write_file: { path: 'file_path' },
  edit_file: { path: 'file_path' },
  task: { agent: 'subagent_type' },
  skill: { name: 'skill', arguments: 'args' },
};

const renamed = (input: Input, names: Record<string, string> = {}): Input =>
  Object.fromEntries(Object.entries(input).map(([key, value]) => [names[key] ?? key, value]));

/** A call as a hook that was written for Claude Code expects it. */
export interface ClaudeCall {
  /** Every name that a matcher may use. The first is the one that the hook is told. */
  names: string[];
  input: Input;
  /** Turns a hook's `updatedInput` into arguments for the call. */
  restore(updated: Input): Input;
}

export function claudeCall({ name, input }: Call, paths: Paths): ClaudeCall {
  // A guard on a server's tool must also see the calls that reach it by way of `mcp_call`.
  if (name === 'mcp_call') {
    const restore = (updated: Input) => ({ ...input, arguments: updated });
    return { names: [String(input.name), name], input: (input.arguments ?? {}) as Input, restore };
  }
  const theirs = renamed(input, RENAMED[name]);
  const ourNames = Object.fromEntries(Object.entries(RENAMED[name] ?? {}).map(([ours, their]) => [their, ours]));
  if (ourNames.file_path && typeof input.path === 'string') {
    theirs.file_path = absolutePath(input.path, paths);
  }
  const scaled = (values: Input, factor: number) =>
    name === 'bash' && typeof values.timeout === 'number' ? { ...values, timeout: values.timeout * factor } : values;
  return {
    names: [...claudeNamesOf(name), name],
    input: scaled(theirs, 1000),
    restore: (updated) => scaled(renamed(updated, ourNames), 1 / 1000),
  };
}

export function claudeResponse({ names, input }: ClaudeCall, result: ResultMessage): Input {
  const content = textOf(result.content);
  // A terminal has one stream, so all of a command's output counts as stdout.
  if (names.includes('bash')) return { stdout: content, stderr: '', interrupted: false, isImage: false };
  return { success: true, filePath: input.file_path, content };
}

/** Whether a hook's `if`, such as Bash(git *) or Edit(*.ts), may cover the call. In doubt the hook runs. */
export async function meetsCondition(condition: string, { names, input }: ClaudeCall, paths: Paths): Promise<boolean> {
  const [, tool = '', pattern] = condition.match(/^([\w-]+)(?:\((.+)\))?$/s) ?? [];
  const ours = ourToolName(tool);
  const isTool = (name: string) =>
    `${name}__`.startsWith(`${ours}__`) || (ours === 'edit_file' && name === 'write_file');
  if (!names.some(isTool)) return false;
  if (!pattern) return true;
  if (typeof input.command === 'string') {
    const commands = input.command.split(/[;&|()`\n]/).map((part) => part.trim().replace(/^(\w+=\S*\s+)+/, ''));
    return commands.some((command) => command.startsWith('$') || matchesText(pattern.replace(/:\*$/, ' *'), command));
  }
  if (typeof input.file_path !== 'string') return true;
  const { default: picomatch } = await import('picomatch');
  const matches = picomatch(pattern.replace(/^\//, ''), { dot: true, basename: !pattern.includes('/') });
  return matches(relative(paths.workspace, input.file_path)) || matches(input.file_path);
}
