import * as z from 'zod';
import type { Env } from '../config/paths.ts';
import { messageOf } from '../core/errors.ts';
import type { Notify } from '../core/event.ts';
import { validate } from '../core/validate.ts';
import { serverName } from './names.ts';

/** The raw `mcpServers` value of one file. */
export interface McpSource {
  file: string;
  servers: unknown;
}

export interface ServerEntry {
  name: string;
  file: string;
  /** The command or address as it was written, so without the secrets that variables add. */
  target: string;
  settings: ProgramSettings | RemoteSettings;
}

export type ProgramSettings = z.infer<ReturnType<typeof schemasFor>['program']>;
export type RemoteSettings = z.infer<ReturnType<typeof schemasFor>['remote']>;

const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;

function schemasFor(env: Env) {
  const text = z.union([z.string(), z.number(), z.boolean()], 'expected text').transform((value, context) =>
    String(value).replace(VARIABLE, (_, name: string, fallback?: string) => {
      const found = fallback === undefined ? env[name] : env[name] || fallback;
      if (found === undefined) context.addIssue(`the variable ${name} is not set`);
      return found ?? '';
    }),
  );
  const table = z.record(z.string(), text).default({});
  const timeout = z.number().positive().max(86_400_000).optional();
  const oauth = z.object({
    clientId: text.optional(),
    clientSecret: text.optional(),
    clientMetadataUrl: text.optional(),
    callbackPort: z.int().min(1).max(65_535).optional(),
    scopes: text.optional(),
    grant: z.literal('client_credentials').optional(),
    privateKey: text.optional(),
    algorithm: text.default('RS256'),
  });
  return {
    program: z.object({
      command: text.pipe(z.string().trim().min(1)),
      args: z.array(text).default([]),
      env: table,
      cwd: text.optional(),
      timeout,
    }),
    remote: z.object({
      type: z
        .string()
        .toLowerCase()
        .regex(/^(sse|(streamable[-_]?)?http)$/, 'expected "http" or "sse"')
        .optional(),
      url: text.pipe(z.url({ protocol: /^https?$/, error: 'expected an http or https address' })),
      headers: table.refine(areHeaders, 'a name or a value cannot be sent in a header'),
      oauth: oauth.prefault({}),
      timeout,
    }),
  };
}

function areHeaders(headers: Record<string, string>): boolean {
  return Object.entries(headers).every(([name, value]) => /^[\w.-]+$/.test(name) && !/[^\t -\xff]/.test(value.trim()));
}

/** Throws an error that gives the cause. */
export function readEntry(name: string, file: string, value: unknown, env: Env): ServerEntry {
  const raw = validate(z.looseObject({}), value);
  if (!raw.command && !raw.url) throw new Error('it needs a "command" or a "url"');
  const { program, remote } = schemasFor(env);
  const settings = raw.command ? validate(program, raw) : validate(remote, raw);
  return { name: serverName(name), file, target: [raw.command ?? raw.url, raw.args ?? []].flat().join(' '), settings };
}

/** A later source replaces a server of the same name. Each broken entry gets one message and is left out. */
export function readServers(sources: McpSource[], env: Env, notify: Notify): ServerEntry[] {
  const entries = new Map<string, ServerEntry>();
  for (const { file, servers } of sources) {
    if (servers === undefined) continue;
    if (typeof servers !== 'object' || !servers || Array.isArray(servers)) {
      notify('warning', `Skipped mcpServers in ${file}: expected an object with an entry for each server.`);
      continue;
    }
    for (const [name, value] of Object.entries(servers)) {
      entries.delete(serverName(name));
      if (value?.disabled === true || value?.enabled === false) continue;
      try {
        entries.set(serverName(name), readEntry(name, file, value, env));
      } catch (error) {
        notify('warning', `Skipped the MCP server "${name}" in ${file}: ${messageOf(error)}.`);
      }
    }
  }
  return [...entries.values()];
}
