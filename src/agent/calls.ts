import * as z from 'zod';
import { entryFor } from '../core/entry.ts';
import { messageOf } from '../core/errors.ts';
import { type Call, type ResultMessage, text } from '../core/message.ts';
import type { Decision } from '../core/permission.ts';
import type { Effect, Tool, ToolResult } from '../core/tool.ts';
import { prefixOf } from '../store/selectors.ts';
import { orAbort } from './abort.ts';
import { toResult } from './result.ts';
import { masked, type Turn } from './turn.ts';

const MOST_SIDE_BY_SIDE = 8;

/** How long an interrupted tool may take to say what it had done. */
const GRACE_MS = 1000;

const NOT_RUN: ToolResult = { content: 'Not run: the user interrupted.', outcome: 'interrupted' };

interface Ready {
  call: Call;
  tool: Tool;
  input: unknown;
  effects: Effect[];
  pure: boolean;
}

/** Answers every call exactly once. Calls that change nothing run side by side; any other runs alone, in its place. */
export async function runCalls(turn: Turn, calls: Call[]): Promise<ResultMessage[]> {
  const results: Promise<ResultMessage>[] = [];
  for (const call of calls) {
    const ready = await prepare(turn, call).catch((error) => failure(turn, error));
    const alone = 'tool' in ready && !ready.pure;
    await (alone ? Promise.all(results) : results.at(-MOST_SIDE_BY_SIDE));
    const result =
      'tool' in ready ? run(turn, ready) : Promise.resolve(answer(turn, call, toResult(turn, call.id, ready, 0)));
    results.push(result);
    if (alone) await result;
  }
  return Promise.all(results);
}

/** Validates a call and describes its effects, or else gives the result that it gets instead. */
async function prepare(turn: Turn, asked: Call): Promise<Ready | ToolResult> {
  if (turn.signal.aborted) return NOT_RUN;
  const names = prefixOf(turn.store.getState().history)?.tools.map((tool) => tool.name) ?? [];
  const tool = await orAbort(turn.findTool(asked.name), turn.signal);
  if (!tool) throw new Error(`There is no tool named ${asked.name}. The tools are: ${names.join(', ')}.`);
  if (asked.malformed) throw new Error(`The arguments could not be read: ${asked.malformed}`);

  const hook = await turn.hooks.beforeCall(asked, turn.signal);
  if (hook.refusal) return { content: hook.refusal, outcome: 'refused' };
  const call = { ...asked, input: hook.input ?? asked.input };

  const parsed = tool.schema.safeParse(call.input);
  if (!parsed.success) throw new Error(`Wrong arguments for ${call.name}:\n${z.prettifyError(parsed.error)}`);
  const effects = tool.effects(parsed.data);
  return { call, tool, input: parsed.data, effects, pure: await turn.gate.isPure(effects) };
}

async function run(turn: Turn, ready: Ready): Promise<ResultMessage> {
  const { call, tool, input, effects } = ready;
  const { signal } = turn;
  let decision: Decision | undefined;
  let startedAt: number | undefined;

  const perform = async (sandboxed: boolean): Promise<ToolResult> => {
    if (signal.aborted) return NOT_RUN;
    startedAt = Date.now();
    turn.store.dispatch({ type: 'call-started', id: call.id, at: startedAt });
    turn.surroundings.touch(effects);
    const show = (view: ResultMessage['view']) => turn.store.dispatch({ type: 'call-view', id: call.id, view });
    return orAbort(tool.run(input, { callId: call.id, signal, sandboxed, show }), signal, GRACE_MS);
  };

  const authoriseAndPerform = async (): Promise<ToolResult> => {
    if (signal.aborted) return NOT_RUN;
    decision = await turn.gate.authorise(
      call,
      effects,
      async () => tool.preview && masked(turn, await tool.preview(input)),
      signal,
    );
    if (signal.aborted) return NOT_RUN;
    if (!decision.allowed) return { content: decision.reason, outcome: 'refused' };
    const { sandboxed } = decision;
    if (ready.pure) return perform(sandboxed);
    return turn.checkpoints.around(effects, () => perform(sandboxed), signal);
  };

  const outcome = await authoriseAndPerform().catch((error) => failure(turn, error));
  if (startedAt === undefined) return answer(turn, call, toResult(turn, call.id, outcome, 0), decision);
  const result = toResult(turn, call.id, outcome, Date.now() - startedAt);
  const report = signal.aborted ? undefined : await turn.hooks.afterCall(call, result, signal);
  const content = report ? [...result.content, text(turn.mask(report))] : result.content;
  return answer(turn, call, { ...result, content }, decision);
}

function failure(turn: Turn, error: unknown): ToolResult {
  if (turn.signal.aborted) return { content: 'Interrupted by the user; effects unknown.', outcome: 'interrupted' };
  return { content: messageOf(error), outcome: 'error' };
}

function answer(turn: Turn, call: Call, result: ResultMessage, decision?: Decision): ResultMessage {
  turn.store.append(entryFor(result));
  turn.audit(masked(turn, call), decision, result.outcome);
  return result;
}
