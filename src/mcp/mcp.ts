import { mcpCommand } from '../commands/mcp.ts';
import type { Env, Paths } from '../config/paths.ts';
import type { Command } from '../core/command.ts';
import type { Notify } from '../core/event.ts';
import type { Tool } from '../core/tool.ts';
import { type Allows, findTool, lookupTools, settle, toolsOf } from './lookup.ts';
import { promptCommands, type Send } from './prompts.ts';
import { Server } from './server.ts';
import { type McpSource, readServers } from './settings.ts';
import { isPortable } from './tool.ts';

/** What the servers' own tools may add to every request. */
const DIRECT_BYTES = 12_000;

export interface McpOptions {
  /** A later source replaces a server of the same name. */
  sources: McpSource[];
  paths: Paths;
  /** What `${NAME}` in an entry reads. */
  env: Env;
  /** What a server's program inherits: the environment of commands, so without the agent's keys. */
  commandEnv: Env;
  notify: Notify;
  /** How long after their launch the first request still waits for servers. */
  startWaitMs?: number;
}

export interface Mcp {
  /** The tools of a new conversation. None if there are no servers. */
  toolsAtStart(allows?: Allows): Promise<Tool[]>;
  /** Any tool of any server, whether or not the conversation started with it. */
  find(name: string, allows?: Allows): Promise<Tool | undefined>;
  /** `/mcp`, then one for each prompt of the servers. */
  commands(send: Send): Command[];
  close(): Promise<void>;
}

/** Starts connecting in the background. */
export function createMcp({ sources, paths, env, commandEnv, notify, startWaitMs = 3000 }: McpOptions): Mcp {
  const onTrouble = ({ name, entry, status, summary }: Server) => {
    const cure = status === 'failed' ? '/mcp shows more' : `Use /mcp, or: coding-agent mcp login ${name}`;
    notify('warning', `The MCP server ${name} in ${entry.file} ${summary}. ${cure}`);
  };
  const servers = readServers(sources, env, notify).map(
    (entry) => new Server(entry, { paths, env: commandEnv, onTrouble }),
  );
  const launchedAt = Date.now();

  let started: Promise<void> | undefined;

  async function waitForStart() {
    await settle(servers, Math.max(0, launchedAt + startWaitMs - Date.now()));
    for (const { name } of servers.filter(({ status }) => status === 'connecting')) {
      notify('info', `The MCP server ${name} is slow to start. The model can look its tools up once it is ready.`);
    }
  }

  async function visit(page: URL) {
    notify('info', `Sign in with your browser: ${page}`);
    (await import('./browser.ts')).openBrowser(page, commandEnv);
  }

  return {
    async toolsAtStart(allows = () => true) {
      if (servers.length === 0) return [];
      started ??= waitForStart();
      await started;
      return [...directTools(servers, allows), ...lookupTools(servers, allows).filter(({ name }) => allows(name))];
    },
    async find(name, allows = () => true) {
      if (servers.length === 0 || !name.startsWith('mcp_') || !allows(name)) return undefined;
      return lookupTools(servers, allows).find((tool) => tool.name === name) ?? findTool(servers, name);
    },
    commands: (send) => [
      mcpCommand(servers, notify, visit),
      ...servers.flatMap((server) => promptCommands(server, send)),
    ],
    close: async () => void (await Promise.all(servers.map((server) => server.close()))),
  };
}

/** A server's tools are listed all or none, since a model that sees some of them does not look for the rest. */
function directTools(servers: Server[], allows: Allows): Tool[] {
  let room = DIRECT_BYTES;
  return servers.flatMap((server) => {
    const tools = toolsOf(server).filter((tool) => allows(tool.name) && isPortable(tool.parameters));
    const specs = tools.map(({ name, description, parameters }) => ({ name, description, parameters }));
    const bytes = Buffer.byteLength(JSON.stringify(specs));
    if (bytes > room) return [];
    room -= bytes;
    return tools;
  });
}
