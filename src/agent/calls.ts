// The one path of every call: validate, describe its effects, authorise, checkpoint, run, bound the result.
import * as z from 'zod';
import { entryFor } from '../core/entry.ts';
import { type Call, type ResultMessage, text } from '../core/message.ts';
import type { Decision } from '../core/permission.ts';
import type { Effect, Tool, ToolResult } from '../core/tool.ts';
import type { View } from '../core/view.ts';
import { prefixOf } from '../store/selectors.ts';
import { orAbort } from './abort.ts';
import { failure, resultMaker, type ToResult } from './result.ts';
import { masked, type Turn } from './turn.ts';

const MOST_SIDE_BY_SIDE = 8;

/** How long an interrupted tool may take to say what it had done. */
const GRACE_MS = 1000;

const NOT_RUN: ToolResult = { content: 'Not run: the user interrupted.', outcome: 'interrupted' };
const CUT_OFF: ToolResult = { content: 'Interrupted by the user; effects unknown.', outcome: 'interrupted' };

/** A valid call. It is pure if it provably changes nothing. */
interface Ready {
  call: Call;
  tool: Tool;
  input: unknown;
  effects: Effect[];
  pure: boolean;
}

/** What became of a call. */
interface Ended {
  call: Call;
  result: ResultMessage;
  /** Absent if it failed before anyone had to decide. */
  decision?: Decision;
}

/** The turn, as the calls of one reply see it. */
type Step = Turn & { toResult: ToResult };

/** Answers every call exactly once. Pure calls run side by side; any other runs alone, in its place. */
export async function runCalls(turn: Turn, calls: Call[]): Promise<ResultMessage[]> {
  const step: Step = { ...turn, toResult: resultMaker(turn, calls.length) };
  const results: Promise<ResultMessage>[] = [];
  for (const call of calls) {
    const prepared = await prepare(step, call).catch((error) => notStarted(step, call, error));
    if ('result' in prepared) {
      results.push(Promise.resolve(answer(step, prepared)));
      continue;
    }
    await (prepared.pure ? results.at(-MOST_SIDE_BY_SIDE) : Promise.all(results));
    const result = authoriseAndRun(step, prepared).then((ended) => answer(step, ended));
    results.push(result);
    if (!prepared.pure) await result;
  }
  return Promise.all(results);
}

async function prepare(step: Step, asked: Call): Promise<Ready | Ended> {
  await step.checkpoints.recorded();
  step.signal.throwIfAborted();
  const tool = await orAbort(step.findTool(asked.name), step.signal);
  if (!tool) {
    const names = prefixOf(step.store.getState().history)?.tools.map(({ name }) => name);
    throw new Error(`There is no tool named ${asked.name}. The tools are: ${names?.join(', ')}.`);
  }
  if (asked.malformed) throw new Error(`The arguments could not be read: ${asked.malformed}`);

  const hook = await step.hooks.beforeCall(asked, step.signal);
  step.signal.throwIfAborted();
  if (hook.refusal) return refused(step, asked, { allowed: false, by: 'hook', reason: hook.refusal });
  const call = { ...asked, input: hook.input ?? asked.input };

  const parsed = tool.schema.safeParse(call.input);
  if (!parsed.success) throw new Error(`Wrong arguments for ${call.name}:\n${z.prettifyError(parsed.error)}`);
  const effects = tool.effects(parsed.data);
  return { call, tool, input: parsed.data, effects, pure: await step.gate.isPure(effects) };
}

async function authoriseAndRun(step: Step, ready: Ready): Promise<Ended> {
  const { call, tool, input, effects } = ready;
  const { signal } = step;
  try {
    signal.throwIfAborted();
    const preview = async () => tool.preview && masked(step, await tool.preview(input));
    const decision = await orAbort(step.gate.authorise(call, effects, preview, signal), signal);
    signal.throwIfAborted();
    if (!decision.allowed) return refused(step, call, decision);
    const start = () => run(step, ready, decision.sandboxed);
    return { call, decision, result: await (ready.pure ? start() : step.checkpoints.around(effects, start, signal)) };
  } catch (error) {
    return notStarted(step, call, error);
  }
}

/** The hooks that follow a call run here, inside its checkpoint, so that undo also takes back what a formatter did. */
async function run(step: Step, { call, tool, input, effects }: Ready, sandboxed: boolean): Promise<ResultMessage> {
  const { store, signal } = step;
  signal.throwIfAborted();
  const at = Date.now();
  store.dispatch({ type: 'call-started', id: call.id, at });
  step.surroundings.touch(effects);
  const show = (view: View) => store.dispatch({ type: 'call-view', id: call.id, view });
  const running = tool.run(input, { callId: call.id, signal, sandboxed, show });
  const returned = await orAbort(running, signal, GRACE_MS).catch((error) =>
    signal.aborted ? CUT_OFF : failure(error),
  );

  const result = step.toResult(call.id, returned, Date.now() - at);
  const report = signal.aborted ? undefined : await step.hooks.afterCall(call, result, signal);
  return report ? { ...result, content: [...result.content, text(step.mask(report))] } : result;
}

function answer(step: Step, { call, result, decision }: Ended): ResultMessage {
  step.store.append(entryFor(result));
  step.audit(masked(step, call), decision, result.outcome);
  return result;
}

function notStarted(step: Step, call: Call, error: unknown): Ended {
  return { call, result: step.toResult(call.id, step.signal.aborted ? NOT_RUN : failure(error), 0) };
}

function refused(step: Step, call: Call, decision: Decision & { allowed: false }): Ended {
  return { call, result: step.toResult(call.id, { content: decision.reason, outcome: 'refused' }, 0), decision };
}
