import type { Agent, SendOptions, TurnResult } from '../agent/handle.ts';
import type { Ui } from '../core/command.ts';
import { UsageError } from '../core/errors.ts';
import { text } from '../core/message.ts';

/** Sends the prompt with what was piped in. A prompt that names a slash command, such as a skill, runs it. */
export async function sendPrompt(agent: Agent, prompt: string, piped: string): Promise<TurnResult> {
  const input = piped ? [text(piped)] : [];
  const send = (words: string, { attached = [], shown }: SendOptions) =>
    agent.send(words, { attached: [...attached, ...input], shown });

  let sent: Promise<TurnResult> | undefined;
  const [, name = '', argument = ''] = prompt.trim().match(/^\/(\S+)\s*(.*)/s) ?? [];
  const commands = name ? agent.commands((...message) => (sent = send(...message))) : [];
  const command = commands.find((each) => each.name.toLowerCase() === name.toLowerCase());
  if (!command) return send(prompt, { shown: prompt || piped });

  const { length } = agent.store.getState().log;
  await command.run(argument, noScreenFor(name));
  if (sent) return sent;
  // A chore such as /compact tells of its failure in a notice.
  const notices = agent.store
    .getState()
    .log.slice(length)
    .filter((entry) => entry.type === 'notice');
  const error = notices.find(({ level }) => level === 'error');
  return { status: error ? 'failed' : 'done', text: error?.text ?? '', steps: 0 };
}

function noScreenFor(name: string): Ui {
  const no = (): never => {
    throw new UsageError(`/${name} needs the screen. Run coding-agent without -p.`);
  };
  return { show: no, ask: no, pick: no, pickMany: no, prompt: no, setDraft: no, watch: no, open: no, quit: no };
}
