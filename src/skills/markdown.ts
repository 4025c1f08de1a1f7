import { readFileSync, statSync } from 'node:fs';
import { messageOf } from '../core/errors.ts';

const SIZE_LIMIT = 1_000_000;
const FRONT_MATTER = /^---[ \t]*\n(?:([\s\S]*?)\n)??---[ \t]*(?:\n|$)/;
/** People write prose here unquoted, with colons and brackets that YAML would read as structure. */
const UNQUOTED_PROSE = /^(description|argument-hint):[ \t]+(?=[^\s|>"'])/gim;

export interface Markdown {
  /** The front matter, with keys in lower case. Every scalar is a string. */
  fields: Record<string, unknown>;
  body: string;
}

/** Throws an error that gives the cause, and leaves naming the file to the caller. */
export async function readMarkdown(file: string): Promise<Markdown> {
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > SIZE_LIMIT) throw new Error('it is larger than 1 MB');
  const source = new TextDecoder().decode(readFileSync(file)).replace(/\r\n?/g, '\n').trim();
  if (source.includes('\0')) throw new Error('it is not UTF-8 text');
  if (!/^---[ \t]*\n/.test(source)) return { fields: {}, body: source };
  const match = FRONT_MATTER.exec(source);
  if (!match) throw new Error('its front matter has no closing ---');
  return { fields: await parseFields(match[1] ?? ''), body: source.slice(match[0].length).trim() };
}

async function parseFields(frontMatter: string): Promise<Record<string, unknown>> {
  const { loadAll, FAILSAFE_SCHEMA } = await import('js-yaml');
  const yaml = frontMatter.replaceAll('\u00a0', ' ').replace(UNQUOTED_PROSE, '$1: >-\n ');
  let fields: unknown;
  try {
    fields = loadAll(yaml, { schema: FAILSAFE_SCHEMA })[0] || {};
  } catch (error) {
    // The position is left out, since it counts lines of the rewritten text.
    throw new Error(`its front matter is not valid YAML: ${messageOf(error).replace(/ \(\d+:\d+\)[\s\S]*/, '')}`);
  }
  if (typeof fields !== 'object' || Array.isArray(fields))
    throw new Error('its front matter is not "key: value" lines');
  return Object.fromEntries(Object.entries(fields as object).map(([key, value]) => [key.toLowerCase(), value]));
}
