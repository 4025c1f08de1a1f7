import type { Progress, Tool as ServerTool } from '@modelcontextprotocol/client';
import * as z from 'zod';
import { text, textOf } from '../core/message.ts';
import { clip, printable } from '../core/text.ts';
import type { Tool } from '../core/tool.ts';
import type { View } from '../core/view.ts';
import { toContent } from './content.ts';
import type { Server } from './server.ts';

/** How long a call may go without an answer or any progress. */
const SILENCE_MS = 600_000;
const DESCRIPTION_LIMIT = 2000;

/** The server checks the arguments against its own schema. */
const anyArguments = z.looseObject({});

export type McpTool = Tool<Record<string, unknown>> & { parameters: Record<string, unknown> };

export function mcpTool(server: Server, name: string, tool: ServerTool): McpTool {
  const { $schema: _, ...schema } = tool.inputSchema;
  return {
    name,
    description: clip(tool.description || tool.title || tool.name, DESCRIPTION_LIMIT),
    schema: anyArguments,
    parameters: { properties: {}, ...schema },
    effects: () => [{ kind: 'server', tool: name, readOnly: tool.annotations?.readOnlyHint === true }],
    async run(input, { signal, show }) {
      const options = {
        signal,
        timeout: server.entry.settings.timeout ?? SILENCE_MS,
        resetTimeoutOnProgress: true,
        onprogress: (progress: Progress) => show(progressView(progress)),
      };
      const result = await server.use(
        (client) => client.callTool({ name: tool.name, arguments: input }, options),
        signal,
      );
      const content = await toContent(result.content);
      const { structuredContent } = result;
      if (structuredContent !== undefined && !textOf(content)) content.push(text(JSON.stringify(structuredContent)));
      return { content, outcome: result.isError ? 'error' : 'ok' };
    },
  };
}

function progressView({ progress, total, message = '' }: Progress): View {
  const summary = total ? `${Math.round((100 * progress) / total)}%` : String(progress);
  return { kind: 'text', text: clip(printable(message), DESCRIPTION_LIMIT), summary };
}

/**
 * Whether every model service takes this schema in a request's list of tools. One that it refused would end the
 * conversation, since the list never changes.
 */
export function isPortable(parameters: Record<string, unknown>): boolean {
  const hasUnion = ['oneOf', 'anyOf', 'allOf', 'enum', 'not', '$ref'].some((key) => key in parameters);
  const names = Object.keys(parameters.properties ?? {});
  return !hasUnion && names.every((name) => /^[\w.-]{1,64}$/.test(name)) && isSound(parameters);
}

const TYPES: unknown[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];

/** Catches the usual slips: a made-up type, an array with no items, and forms that JSON Schema 2020-12 dropped. */
function isSound(schema: unknown): boolean {
  if (typeof schema !== 'object' || !schema || Array.isArray(schema)) return typeof schema === 'boolean';
  const { type = [], required = [], properties, items, ...rest } = schema as Record<string, unknown>;
  const groups = [properties, rest.$defs, rest.definitions, rest.anyOf, rest.oneOf, rest.allOf];
  return (
    [type].flat().every((each) => TYPES.includes(each) && (each !== 'array' || items !== undefined)) &&
    Array.isArray(required) &&
    [rest.exclusiveMinimum, rest.exclusiveMaximum].every((bound) => typeof bound !== 'boolean') &&
    [items ?? true, rest.additionalProperties ?? true, ...groups.flatMap((group) => Object.values(group ?? {}))].every(
      isSound,
    )
  );
}
