import { setImmediate } from 'node:timers/promises';
import type { Agent, OpenAgent } from '../agent/handle.ts';
import type { Conversation, Ui } from '../core/command.ts';
import { messageOf } from '../core/errors.ts';
import { messagesOf } from '../store/selectors.ts';
import { DEMO_PROMPT } from './demo-prompt.ts';

/** Resolves, when the user quits, to the agent then shown. */
export type RunScreen = (options: {
  agent: Agent;
  open(conversation: Conversation): Promise<Agent>;
  onReady(ui: Ui): Promise<void>;
}) => Promise<Agent>;

/** Opens the screen, settles what a first run needs, and says on the way out how to resume. */
export async function runFullScreen(
  openAgent: OpenAgent,
  runScreen: RunScreen,
  conversation: Conversation,
  start: { prompt: string; pick: boolean },
): Promise<number> {
  let agent: Agent;
  let { prompt } = start;
  const status = () => agent.store.getState().status;
  const open = async (wanted: Conversation) => {
    // A conversation that is opened again, as after /trust, must first let go of its file.
    if (wanted.kind === 'resume' && agent && wanted.id === status().conversationId) await agent.close();
    agent = await openAgent(wanted, { watched: true });
    if (wanted.kind === 'demo') void playDemo(agent);
    return agent;
  };
  const sendPrompt = () => {
    if (prompt && !status().demo) void agent.send(prompt);
    prompt = '';
  };

  async function onReady(ui: Ui): Promise<void> {
    const run = async (name: string) =>
      agent
        .commands()
        .find((command) => command.name === name)
        ?.run('', ui)
        .catch((error) => agent.store.notify('error', messageOf(error)));
    if (status().trustUnknown) await run('trust');
    if (start.pick) await run('resume');
    if (!status().model) {
      const choice = await ui.pick('Welcome to coding-agent. There is no key yet.', [
        { label: 'Try the demo', detail: 'a scripted model and real tools, in a scratch folder', value: 'demo' },
        { label: 'Enter a key', detail: "or a local server's address", value: 'login' },
      ]);
      if (choice === 'demo') await ui.open({ kind: 'demo' });
      if (choice === 'login') await run('login');
    }
    if (status().model) sendPrompt();
    else if (prompt) ui.setDraft(prompt);
  }

  agent = await open(conversation);
  if (prompt && status().model && !status().trustUnknown && !start.pick) {
    sendPrompt();
    // Loading the screen blocks the thread. One round of I/O first lets the connection open and the request leave.
    await setImmediate();
    await setImmediate();
  }
  const last = await runScreen({ agent, open, onReady });
  await last.close();
  const { history, status: ended } = last.store.getState();
  if (!ended.demo && messagesOf(history).length > 0) {
    process.stdout.write(`To resume: coding-agent -r ${ended.conversationId}\n`);
  }
  return Number(process.exitCode ?? 0);
}

async function playDemo({ store, send }: Agent): Promise<void> {
  store.notify('info', 'This is a demo. The model is a script; the tools are real, and work in a scratch folder.');
  await send(DEMO_PROMPT);
  store.notify('info', 'Try /diff, /undo or !ls here. To leave the demo, use /clear, and then /login.');
}
