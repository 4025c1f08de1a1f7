import { existsSync } from 'node:fs';
import { messageOf } from '../../src/core/errors.ts';
import { commandsOf } from './commands.ts';
import { followBoth } from './moving.ts';
import { hint, isWorking, type Screen } from './state.ts';
import { uiOf } from './ui.ts';

const FAREWELL = /^(exit|quit|q)$/i;
/** A second slash makes it a path. */
const SLASH_COMMAND = /^\/([^\s/]+)(?:\s+([\s\S]*))?$/;

/** Runs a task, and shows in the chat why it failed. */
export async function attempt(screen: Screen, task: () => Promise<unknown>): Promise<void> {
  try {
    await task();
  } catch (error) {
    screen.getState().agent.store.notify('error', messageOf(error));
  }
}

/** Does what a sent draft asks for. */
export function submit(screen: Screen, draft: string): void {
  const { agent, composer } = screen.getState();
  const text = draft.trim();
  const [, name, argument = ''] = SLASH_COMMAND.exec(text) ?? [];
  const command = commandsOf(screen).find((each) => each.name.toLowerCase() === name?.toLowerCase());
  const refuse = (reason: string) => {
    composer.setDraft(draft);
    hint(screen, reason, 'error');
  };

  screen.setState({ typing: false });
  followBoth(screen);
  if (FAREWELL.test(text)) screen.host.quit();
  else if (command) {
    if (!command.whileWorking && isWorking(agent.store.getState())) refuse(`/${name} must wait until the turn ends`);
    else void attempt(screen, () => command.run(argument, uiOf(screen)));
  } else if (name && !existsSync(`/${name}`)) refuse(`Unknown command /${name} · /help lists them`);
  else if (text === '!') refuse('Type a command after the !');
  else if (text.startsWith('!')) void attempt(screen, () => agent.runCommand(text.slice(1).trim()));
  else if (text) void agent.send(draft);
}
