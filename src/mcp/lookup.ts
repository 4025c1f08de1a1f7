import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import { orAbort } from '../agent/abort.ts';
import { search } from '../core/search.ts';
import { clip, oneLine, plural } from '../core/text.ts';
import { defineTool, type Tool } from '../core/tool.ts';
import { listing } from '../skills/listing.ts';
import { resourceContent } from './content.ts';
import { prefixOf } from './names.ts';
import type { Server } from './server.ts';
import { type McpTool, mcpTool } from './tool.ts';

const SERVER_LIST_BYTES = 600;
const SEARCH_WAIT_MS = 5000;
/** So many matches are given whole, and then as many as fit by name and description. */
const WHOLE_MATCHES = 5;
const OTHER_MATCHES_BYTES = 4000;
const INSTRUCTIONS_LIMIT = 2000;

/** Whether a subagent may use the tool of this name. */
export type Allows = (name: string) => boolean;

/** What rules call the reading of a server's resources. No tool's name has a dot, so it covers nothing else. */
const readingOf = (server: string) => `${prefixOf(server)}resources.read`;

interface Match {
  server: Server;
  name: string;
  description: string;
  /** How to use it. */
  usage: string;
}

/** Waits for the servers that are connecting, but no longer than `ms`. */
export const settle = (servers: Server[], ms: number) =>
  Promise.race([Promise.all(servers.map((server) => server.settled)), setTimeout(ms, undefined, { ref: false })]);

export const toolsOf = (server: Server): McpTool[] =>
  [...server.tools].map(([name, tool]) => mcpTool(server, name, tool));

const ownerOf = (servers: Server[], name: string) => servers.find((server) => name.startsWith(prefixOf(server.name)));

function knownTool(servers: Server[], name: string): McpTool | undefined {
  const server = ownerOf(servers, name);
  const tool = server?.tools.get(name);
  return server && tool && mcpTool(server, name, tool);
}

/** Waits for the tool's server. Throws if that cannot be reached, since the tool may then well exist. */
export async function findTool(servers: Server[], name: string): Promise<McpTool | undefined> {
  if (!knownTool(servers, name)) await ownerOf(servers, name)?.use(async () => {}, new AbortController().signal);
  return knownTool(servers, name);
}

/** Three fixed tools, through which the model reaches whatever the servers offer now or later. */
export function lookupTools(servers: Server[], allows: Allows): Tool[] {
  const overview = servers.map(({ name, tools, summary }) => ({
    name,
    description: [...tools.values()].map((tool) => tool.name).join(' ') || summary,
  }));

  async function mustFind(name: string): Promise<McpTool> {
    const tool = allows(name) && (await findTool(servers, name));
    if (!tool) throw new Error(`There is no tool named ${name}. Look for it with mcp_search.`);
    return tool;
  }

  return [
    defineTool({
      name: 'mcp_search',
      description: `Finds tools and resources of these MCP servers by keywords:\n${listing(overview, SERVER_LIST_BYTES)}`,
      schema: z.object({ query: z.string() }),
      effects: () => [],
      async run({ query }, { signal }) {
        await orAbort(settle(servers, SEARCH_WAIT_MS), signal);
        const offers = await Promise.all(servers.map((server) => offersOf(server, allows, signal)));
        const matches = search(offers.flat(), query);
        const content = report(servers, matches);
        return { content, view: { kind: 'text', text: listing(matches, 1000), summary: `${matches.length} found` } };
      },
    }),
    defineTool({
      name: 'mcp_call',
      description: 'Calls a tool that mcp_search found.',
      schema: z.object({
        name: z.string().regex(/^mcp__[\w-]+$/),
        arguments: z.looseObject({}).optional(),
      }),
      effects: ({ name }) => knownTool(servers, name)?.effects({}) ?? [{ kind: 'server', tool: name, readOnly: false }],
      async preview({ name, arguments: input = {} }) {
        await mustFind(name);
        return { kind: 'text', text: JSON.stringify(input, null, 2) };
      },
      run: async ({ name, arguments: input = {} }, context) => (await mustFind(name)).run(input, context),
    }),
    defineTool({
      name: 'mcp_read',
      description: 'Reads a resource of an MCP server.',
      schema: z.object({ server: z.string().regex(/^[\w-]+$/), uri: z.string() }),
      effects: ({ server }) => [{ kind: 'server', tool: readingOf(server), readOnly: true }],
      async run({ server: name, uri }, { signal }) {
        const server = servers.find((each) => each.name === name);
        if (!allows(readingOf(name))) throw new Error(`You may not read from ${name}.`);
        if (!server) throw new Error(`The servers are: ${servers.map((each) => each.name).join(', ')}.`);
        const result = await server.use((client) => client.readResource({ uri }, { signal }), signal);
        return { content: await resourceContent(result) };
      },
    }),
  ];
}

async function offersOf(server: Server, allows: Allows, signal: AbortSignal): Promise<Match[]> {
  const tools = toolsOf(server)
    .filter(({ name }) => allows(name))
    .map(({ name, description, parameters }) => ({
      server,
      name,
      description,
      usage: `Arguments: ${JSON.stringify(parameters)}`,
    }));
  if (server.status !== 'connected' || !allows(readingOf(server.name))) return tools;
  const options = { signal, timeout: SEARCH_WAIT_MS };
  // Many servers offer one of these lists and fail on the other.
  const [fixed, templates] = await Promise.all([
    server.use((client) => client.listResources({}, options), signal).catch(() => {}),
    server.use((client) => client.listResourceTemplates({}, options), signal).catch(() => {}),
  ]);
  const resources = [
    ...(fixed?.resources ?? []),
    ...(templates?.resourceTemplates ?? []).map((template) => ({ ...template, uri: template.uriTemplate })),
  ].map(({ uri, name, description = '' }) => ({
    server,
    name: uri,
    description: oneLine(`Resource of ${server.name}: ${name}. ${description}`, 500),
    usage: 'Read it with mcp_read.',
  }));
  return [...tools, ...resources];
}

function report(servers: Server[], matches: Match[]): string {
  const [whole, others] = [matches.slice(0, WHOLE_MATCHES), matches.slice(WHOLE_MATCHES)];
  return [
    matches.length === 0 && 'Nothing matches. An empty query lists everything.',
    ...whole.map(({ name, description, usage }) => `${name}\n${description}\n${usage}`),
    others.length > 0 &&
      `${plural(others.length, 'other result')}; search for a name to see its arguments:\n${listing(others, OTHER_MATCHES_BYTES)}`,
    ...servers
      .filter((server) => server.instructions && whole.some((match) => match.server === server))
      .map(({ name, instructions }) => `The server ${name} advises:\n${clip(instructions, INSTRUCTIONS_LIMIT)}`),
    ...servers.filter(({ status }) => status !== 'connected').map(({ name, summary }) => `Server ${name}: ${summary}`),
  ]
    .filter(Boolean)
    .join('\n\n');
}
