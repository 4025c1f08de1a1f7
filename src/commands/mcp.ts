import type { Command, Ui } from '../core/command.ts';
import { messageOf } from '../core/errors.ts';
import type { Notify } from '../core/event.ts';
import type { Server } from '../mcp/server.ts';

const ACTIONS = { y: 'reconnect', i: 'login', o: 'logout' } as const;
const HINT = '[reconnect|login|logout SERVER]';

/** `visit` takes the user to a sign-in page. */
export function mcpCommand(servers: Server[], notify: Notify, visit: (page: URL) => void): Command {
  function act(action: string | undefined, server: Server) {
    const working =
      action === 'login' ? server.signIn(visit) : action === 'logout' ? server.signOut() : server.reconnect();
    if (action !== 'login') notify('info', `Connecting to ${server.name}…`);
    // Not awaited, so the prompt stays usable. A server that fails says so itself.
    working.then(
      () => server.status === 'connected' && notify('info', `MCP server ${server.name}: ${server.summary}.`),
      (error) => notify('error', messageOf(error)),
    );
  }

  return {
    name: 'mcp',
    description: 'Show the MCP servers, reconnect or sign in',
    argumentHint: HINT,
    whileWorking: true,
    async run(argument, ui) {
      if (servers.length === 0) {
        return ui.show('MCP servers', { kind: 'text', text: 'No servers. Add one with `coding-agent mcp add`.' });
      }
      if (argument) {
        const [action, name] = argument.split(/\s+/);
        const server = servers.find((each) => each.name === name);
        if (server && Object.values(ACTIONS).some((each) => each === action)) return act(action, server);
        throw new Error(`Use /mcp ${HINT}. The servers are: ${servers.map((each) => each.name).join(', ')}.`);
      }
      const items = servers.map((value) => ({ label: value.name, detail: value.summary, value }));
      const server = await ui.pick('MCP servers', items);
      const action = server && (await chooseAction(server, ui));
      if (server && action) act(action, server);
    },
  };
}

async function chooseAction(
  { name, summary, entry, tools, prompts, log }: Server,
  ui: Ui,
): Promise<string | undefined> {
  const text = [
    `${entry.target}\nfrom ${entry.file}`,
    log.trim() && `Its last output:\n${log.trim()}`,
    tools.size > 0 && `Tools: ${[...tools.keys()].join(', ')}`,
    prompts.size > 0 && `Prompts: /${[...prompts.keys()].join(', /')}`,
  ];
  const account = [
    { key: 'i', label: 'Sign in' },
    { key: 'o', label: 'Sign out' },
  ];
  const { key } = await ui.ask({
    kind: 'confirm',
    title: name,
    detail: summary,
    view: { kind: 'text', text: text.filter(Boolean).join('\n\n') },
    choices: [
      { key: 'y', label: 'Reconnect' },
      ...('url' in entry.settings ? account : []),
      { key: 'n', label: 'Close' },
    ],
  });
  return ACTIONS[key as keyof typeof ACTIONS];
}
