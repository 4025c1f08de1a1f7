import { constants } from 'node:os';
import type { Agent, OpenAgent } from '../agent/handle.ts';
import type { Conversation } from '../core/command.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import type { Event } from '../core/event.ts';
import { NO_USAGE } from '../core/provider.ts';
import { printable } from '../core/text.ts';
import { spentIn } from '../store/state.ts';
import { DEMO_PROMPT } from './demo-prompt.ts';
import { sendPrompt } from './headless-prompt.ts';
import { refuseQuestions } from './refusals.ts';
import { progressOf, reportsOf } from './reports.ts';
import { readPipedInput } from './stdin.ts';

const EXIT_CODES = { done: 0, failed: 1, stopped: 3, refused: 4, interrupted: 130 };

interface Input {
  prompt: string;
  piped: string;
  json: boolean;
}

const tellUser = (line: string) => process.stderr.write(`${printable(line)}\n`);

/** JSON leaves these controls as they are, and a terminal would obey them. */
const printJson = (value: object) => {
  const escaped = (control: string) => `\\u00${control.charCodeAt(0).toString(16)}`;
  process.stdout.write(`${JSON.stringify(value).replace(/[\x7f-\x9f]/g, escaped)}\n`);
};

/** Runs one turn with nobody to ask, and resolves to the exit code. */
export async function runHeadless(
  open: OpenAgent,
  conversation: Conversation,
  { prompt, json }: Omit<Input, 'piped'>,
): Promise<number> {
  try {
    const isDemo = conversation.kind === 'demo';
    const piped = isDemo ? '' : await readPipedInput();
    if (!isDemo && !prompt.trim() && !piped.trim()) {
      throw new UsageError('There is no prompt. Give one as an argument or on stdin: coding-agent -p "fix the tests"');
    }
    const agent = await open(conversation, {
      watched: false,
      needsModel: true,
      listener: reporter(json),
    });
    return await runOneTurn(agent, { prompt: isDemo ? DEMO_PROMPT : prompt, piped, json });
  } catch (error) {
    const nothing = { sessionId: null, steps: 0, usage: NO_USAGE, costUsd: 0, refused: [] };
    if (json) printJson({ type: 'result', status: 'failed', text: messageOf(error), ...nothing });
    throw error;
  }
}

const reporter = (json: boolean) => (event: Event) => {
  for (const report of reportsOf(event)) {
    if (json) printJson(report);
    const progress = progressOf(report);
    if (progress && (!json || report.type === 'notice')) tellUser(progress);
  }
};

async function runOneTurn(agent: Agent, { prompt, piped, json }: Input): Promise<number> {
  const { store } = agent;
  const { log: earlier, status: start } = store.getState();
  const sessionId = start.conversationId;
  const listRefused = refuseQuestions(agent, tellUser);
  if (json) printJson({ type: 'start', sessionId, model: start.model?.name });

  let signalCode: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      signalCode = 128 + constants.signals[name];
      agent.interrupt();
    });
  }
  // The reader has gone, as after `| head`.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => agent.interrupt());

  const result = await sendPrompt(agent, prompt, piped).finally(agent.close);

  const refused = listRefused();
  const status = result.status === 'done' && refused.length > 0 ? 'refused' : result.status;
  const { usage, costUsd, unpriced } = spentIn(store.getState().log.slice(earlier.length));
  if (json) {
    printJson({ type: 'result', ...result, status, sessionId, usage, costUsd: unpriced > 0 ? null : costUsd, refused });
  } else if (result.status === 'done' && result.text) process.stdout.write(`${printable(result.text)}\n`);
  return signalCode ?? EXIT_CODES[status];
}
