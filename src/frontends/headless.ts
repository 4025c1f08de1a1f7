import { constants } from 'node:os';
import type { Agent, OpenAgent, TurnResult } from '../agent/handle.ts';
import type { Conversation } from '../core/command.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import type { Event } from '../core/event.ts';
import { subjectOf, text, textOf } from '../core/message.ts';
import { NO_USAGE } from '../core/provider.ts';
import { printable } from '../core/text.ts';
import { callsOf } from '../store/selectors.ts';
import { spentIn } from '../store/state.ts';
import { DEMO_PROMPT } from './demo-prompt.ts';
import { progressOf, reportsOf } from './reports.ts';
import { readPipedInput } from './stdin.ts';

const EXIT_CODES = { done: 0, failed: 1, stopped: 3, refused: 4, interrupted: 130 };

const NOBODY = 'this needs approval, and nobody is there to ask. Do what you can without it, and say what is left.';

interface Refusal {
  what: string;
  reason: string;
  /** What would allow it. */
  flag?: string;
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
  { prompt, json }: { prompt: string; json: boolean },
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

async function runOneTurn(agent: Agent, input: { prompt: string; piped: string; json: boolean }): Promise<number> {
  const { store } = agent;
  const before = store.getState().log.length;
  const sessionId = store.getState().status.conversationId;
  const refused = watchRefusals(agent);
  if (input.json) printJson({ type: 'start', sessionId, model: store.getState().status.model?.name });

  let signalCode: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      signalCode = 128 + constants.signals[name];
      agent.interrupt();
    });
  }
  // The reader has gone, as after `| head`.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => agent.interrupt());

  const { prompt, piped } = input;
  const result = await agent.send(prompt, { attached: piped ? [text(piped)] : [], shown: prompt || piped });
  await agent.close();

  const status: TurnResult['status'] | 'refused' =
    result.status === 'done' && refused.size > 0 ? 'refused' : result.status;
  const { usage, costUsd, unpriced } = spentIn(store.getState().log.slice(before));
  if (input.json) {
    const cost = unpriced > 0 ? null : costUsd;
    printJson({ type: 'result', ...result, status, sessionId, usage, costUsd: cost, refused: [...refused.values()] });
  } else if (result.status === 'done') process.stdout.write(`${printable(result.text)}\n`);
  return signalCode ?? EXIT_CODES[status];
}

/** Answers every question with no, and lists what was refused that way or by a rule, by call. */
function watchRefusals({ store, answer }: Agent): Map<string, Refusal> {
  const refused = new Map<string, Refusal>();
  store.onEvent((event: Event) => {
    if (event.type === 'asked') {
      const { kind, title, detail, flag, callId, view } = event.question;
      if (kind === 'permission') {
        const what = view?.kind === 'text' ? `${title} ${view.text}` : title;
        refused.set(callId ?? what, { what, reason: detail ?? 'It needs approval.', flag });
        tellUser(`Refused, with nobody to ask: ${what}${flag ? `\n  To allow it: ${flag}` : ''}`);
      } else if (flag) tellUser(`To go further, raise ${flag}.`);
      queueMicrotask(() =>
        answer(event.id, { key: 'n', by: 'headless mode', reason: kind === 'permission' ? NOBODY : undefined }),
      );
    }
    if (event.type !== 'entry' || event.entry.type !== 'message' || event.entry.message.role !== 'result') return;
    const { callId, outcome, content, view } = event.entry.message;
    const inChild = view.kind === 'subagent' && view.calls.find((call) => call.status === 'refused');
    if (inChild) refused.set(callId, { what: `${inChild.name} ${inChild.subject}`, reason: 'Refused in a subagent.' });
    if (outcome !== 'refused' || refused.has(callId)) return;
    const call = callsOf(store.getState().history).findLast(({ id }) => id === callId);
    refused.set(callId, { what: `${call?.name} ${subjectOf(call?.input ?? {})}`, reason: textOf(content) });
  });
  return refused;
}
