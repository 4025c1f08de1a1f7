import { UsageError } from '../core/errors.ts';

export const LISTS = ['allow', 'ask', 'deny'] as const;
export type List = (typeof LISTS)[number];
export type RuleLists = Record<List, string[]>;

const KINDS = ['bash', 'unsandboxed', 'input', 'read', 'write', 'host'] as const;
export type RuleKind = (typeof KINDS)[number] | 'mcp';

export interface Rule {
  /** As the user wrote it. */
  text: string;
  kind: RuleKind;
  pattern: string;
}

const HOST = /^(\*|(\*\.)?[\w-]+(\.[\w-]+)*\.?|\[[\da-f:.]+\])(:\d{1,5})?$/i;

/** Throws a `UsageError` that names a bad rule. */
export function parseRule(written: string): Rule {
  const text = written.trim();
  const bad = (advice: string) => new UsageError(`Bad permission rule ${JSON.stringify(written)}: ${advice}`);
  if (/^mcp__[\w.*-]+$/.test(text)) return { text, kind: 'mcp', pattern: text };

  const [, name, inside] = text.match(/^(\w+)(?:\((.*)\))?$/s) ?? [];
  const kind = KINDS.find((each) => each === name?.toLowerCase());
  if (!kind) {
    throw bad(
      'write bash(COMMAND), unsandboxed(COMMAND), input(COMMAND), read(PATH), write(PATH), host(NAME) or mcp__SERVER__TOOL',
    );
  }
  const everything = kind === 'read' || kind === 'write' ? '/**' : '*';
  const pattern = inside?.trim() ?? everything;
  if (!pattern) throw bad(`put a pattern between the brackets, or write ${kind} alone to match everything`);
  if (kind === 'host' && !HOST.test(pattern)) {
    throw bad('give a host with no scheme or path, such as example.com, *.example.com or localhost:5432');
  }
  return { text, kind, pattern };
}

/** A pattern that matches only this text. */
export const exactly = (text: string): string => text.replace(/[\\*]/g, '\\$&');

/** `*` stands for any text, and `\*` for a star. A final ` *` also matches nothing, so `ls *` covers `ls`. */
export function matchesText(pattern: string, text: string): boolean {
  if (pattern.endsWith(' *') && matchesText(pattern.slice(0, -2), text)) return true;
  const pieces = [''];
  for (const [token] of pattern.matchAll(/\\[\\*]|./gs)) {
    if (token === '*') pieces.push('');
    else pieces[pieces.length - 1] += token.slice(-1);
  }
  // Taking the first fit of each piece needs no backtracking, so a long command cannot make a rule slow.
  const [first = '', ...middle] = pieces;
  const last = middle.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const piece of middle) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && position <= text.length - last.length;
}

/** `mcp__server` covers each of the server's tools. */
export const matchesTool = (pattern: string, tool: string): boolean =>
  matchesText(pattern, tool) || (pattern.split('__').length === 2 && matchesText(`${pattern}__*`, tool));

/** One spelling for each host: lower case, no final dot, and an IPv6 address in brackets. */
export function hostName(host: string): string {
  const name = host.toLowerCase().replace(/\.$/, '');
  return name.includes(':') && !name.startsWith('[') ? `[${name}]` : name;
}

export function matchesHost(pattern: string, host: string, port: number): boolean {
  const [, name = '', only] = pattern.match(/^(.*?)(?::(\d+))?$/) ?? [];
  return matchesText(hostName(name), hostName(host)) && (only === undefined || Number(only) === port);
}
