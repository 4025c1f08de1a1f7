import { join } from 'node:path';
import { Command, CommanderError, Option } from 'commander';
import { editJsonFile, readJsonFile } from '../config/json-file.ts';
import type { Paths } from '../config/paths.ts';
import { type Launch, loadSetup, userSettingsFile } from '../config/setup.ts';
import { CONFIG, MCP_CONFIG, projectFilesNamed } from '../config/trust.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import { printable } from '../core/text.ts';
import { openBrowser } from '../mcp/browser.ts';
import { serverName } from '../mcp/names.ts';
import { Server } from '../mcp/server.ts';
import { readEntry, readServers } from '../mcp/settings.ts';

type Scope = 'user' | 'project';

interface AddOptions {
  scope: Scope;
  transport?: 'stdio' | 'http' | 'sse';
  env?: string[];
  header?: string[];
}

const EXAMPLES = `
Examples:
  coding-agent mcp add files -- npx -y @modelcontextprotocol/server-filesystem /srv/docs
  coding-agent mcp add tickets https://example.com/mcp -H 'Authorization: Bearer \${TICKETS_TOKEN}'`;

const say = (line: string) => void process.stdout.write(`${printable(line)}\n`);
const warn = (line: string) => void process.stderr.write(`${printable(line)}\n`);
const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
const scopeOption = () =>
  new Option('-s, --scope <scope>', "your settings, or the project's").choices(['user', 'project']);

/** `coding-agent mcp …`. Resolves to the exit code. */
export async function runMcpCommand(args: string[], launch: Launch): Promise<number> {
  const program = new Command('coding-agent mcp').exitOverride().addHelpText('afterAll', EXAMPLES);
  const connecting = (usage: string) =>
    program.command(usage).option('--trust', "trust this folder's settings for this run");
  program
    .command('add <name> <command-or-url> [args...]')
    .description('add a server; put -- before a command that has options')
    .addOption(scopeOption().default('user'))
    .addOption(new Option('-t, --transport <kind>', 'by default http for an address').choices(['stdio', 'http', 'sse']))
    .option('-e, --env <NAME=value>', "for the server's program; repeatable", repeated)
    .option('-H, --header <Name: value>', 'for each request; repeatable', repeated)
    .action((name, target, rest, options) => add(launch, name, entryFrom(target, rest, options), options.scope));
  connecting('list')
    .description('connect to each server and show how it went')
    .action(({ trust }) => list({ ...launch, trust }));
  program
    .command('remove <name>')
    .description('remove a server')
    .addOption(scopeOption())
    .action((name, { scope }) => remove(launch.paths, name, scope));
  for (const action of ['login', 'logout'] as const) {
    connecting(`${action} <name>`)
      .description(action === 'login' ? 'sign in to a server with your browser' : "forget a server's tokens")
      .action((name, { trust }) => changeSignIn({ ...launch, trust }, name, action));
  }
  try {
    await program.parseAsync(args, { from: 'user' });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    throw error;
  }
}

function entryFrom(target: string, args: string[], { transport, env, header }: AddOptions): object {
  const type = transport ?? (/^https?:\/\//i.test(target) ? 'http' : 'stdio');
  if (type === 'stdio') {
    if (header) throw new UsageError('--header is for a server with an address.');
    return { command: target, args, env: env && tableFrom(env, '=') };
  }
  if (env || args.length > 0) throw new UsageError('A server with an address takes no arguments and no --env.');
  return { type, url: target, headers: header && tableFrom(header, ':') };
}

function tableFrom(pairs: string[], separator: string): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const at = pair.indexOf(separator);
      if (at < 1) throw new UsageError(`Write each --env or --header as NAME${separator}value.`);
      return [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
    }),
  );
}

const namesIn = async (file: string) => Object.keys((await readJsonFile(file)).mcpServers ?? {});

async function add({ paths, env }: Launch, name: string, entry: object, scope: Scope): Promise<void> {
  const file = scope === 'user' ? userSettingsFile(paths) : join(paths.workspace, MCP_CONFIG);
  if (name !== serverName(name))
    throw new UsageError(`Name it with up to 32 letters, digits and hyphens, such as ${serverName(name)}.`);
  if ((await namesIn(file)).includes(name))
    throw new UsageError(`${file} already has a server named ${name}. Remove it first.`);
  try {
    readEntry(name, file, entry, env);
  } catch (error) {
    // A variable may well be set by the time that the agent runs.
    if (!messageOf(error).includes('is not set')) throw new UsageError(`Cannot add ${name}: ${messageOf(error)}.`);
    warn(`It will not start as things are: ${messageOf(error)}.`);
  }
  await editJsonFile(file, [[['mcpServers', name], entry]]);
  say(`Added ${name} to ${file}.`);
}

const projectFiles = (paths: Paths) => [MCP_CONFIG, CONFIG].flatMap((name) => projectFilesNamed(paths, name));

async function remove(paths: Paths, name: string, scope?: Scope): Promise<void> {
  const holders: string[] = [];
  for (const file of [
    scope === 'project' ? [] : userSettingsFile(paths),
    scope === 'user' ? [] : projectFiles(paths),
  ].flat()) {
    if ((await namesIn(file)).includes(name)) holders.push(file);
  }
  if (holders.length === 0) throw new UsageError(`There is no server named ${name}.`);
  if (!scope && holders.length > 1)
    throw new UsageError(`${name} is in ${holders.join(' and ')}. Choose with --scope.`);
  for (const file of holders) {
    await editJsonFile(file, [[['mcpServers', name], undefined]]);
    say(`Removed ${name} from ${file}.`);
  }
}

async function loadServers(launch: Launch) {
  const { paths, env } = launch;
  const { sources, commandEnv, project } = await loadSetup(launch);
  for (const file of project.trusted ? [] : projectFiles(paths)) {
    const names = await namesIn(file);
    if (names.length > 0)
      warn(`Not started, since this folder is not trusted (see --trust): ${names.join(', ')} in ${file}`);
  }
  const entries = readServers(
    sources.map(({ file, mcpServers }) => ({ file, servers: mcpServers })),
    env,
    (_, text) => warn(text),
  );
  return entries.map((entry) => ({
    ...entry,
    start: () => new Server(entry, { paths, env: commandEnv, onTrouble() {} }),
  }));
}

async function list(launch: Launch): Promise<void> {
  const servers = (await loadServers(launch)).map((entry) => entry.start());
  if (servers.length === 0) say('No servers. Add one with: coding-agent mcp add');
  for (const server of servers) {
    await server.settled;
    say(`${server.name}: ${server.summary}\n  ${server.entry.target}\n  from ${server.entry.file}`);
    await server.close();
  }
}

async function changeSignIn(launch: Launch, name: string, action: 'login' | 'logout'): Promise<void> {
  const server = (await loadServers(launch)).find((entry) => entry.name === serverName(name))?.start();
  if (!server) throw new UsageError(`There is no server named ${name}.`);
  const visit = (page: URL) => {
    say(`Sign in with your browser: ${page}`);
    openBrowser(page, launch.env);
  };
  await (action === 'login' ? server.signIn(visit) : server.signOut());
  say(`${name}: ${server.summary}`);
  await server.close();
}
