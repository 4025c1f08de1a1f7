import { once } from 'node:events';
import { Readable, Writable } from 'node:stream';
import { client, ndJsonStream } from '@agentclientprotocol/sdk';
import { onCleanup } from '../test/support/cleanup.ts';
import { keys } from '../test/support/terminal.ts';
import { timed } from './measure.ts';
import { DONE, PATIENCE_MS, type Stage } from './stage.ts';

/** Starts the agent, gives it a prompt as a user would, and resolves to the time from launch until its answer shows. */
type Interface = (stage: Stage, prompt: string) => Promise<number>;

const screen: Interface = async (stage, prompt) => {
  const launched = performance.now();
  const terminal = stage.start();
  await terminal.waitFor('○ ready');
  terminal.paste(prompt);
  await terminal.waitFor(/› (Do the task|\[)/);
  terminal.type(keys.enter);
  await terminal.waitFor(DONE, PATIENCE_MS);
  const ms = performance.now() - launched;
  await terminal.close();
  return ms;
};

const headless: Interface = (stage, prompt) => timed(() => stage.runHeadless(prompt));

const acp: Interface = async (stage, prompt) => {
  const launched = performance.now();
  const child = stage.spawn('acp');
  onCleanup(() => child.kill());
  const { agent } = client()
    .onNotification('session/update', () => {})
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  await agent.request('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await agent.request('session/new', { cwd: stage.cwd, mcpServers: [] });
  await agent.request('session/prompt', { sessionId, prompt: [{ type: 'text', text: prompt }] });
  const ms = performance.now() - launched;
  child.stdin.end();
  await once(child, 'exit');
  return ms;
};

export const INTERFACES = { screen, headless, ACP: acp };
