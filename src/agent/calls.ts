// The one path of every call: validate, describe its effects, authorise, checkpoint, run, bound the result.
import * as z from 'zod';
import { entryFor } from '../core/entry.ts';
import { messageOf } from '../core/errors.ts';
import { type Call, type ResultMessage, text } from '../core/message.ts';
import type { Decision } from '../core/permission.ts';
import type { Effect, Tool, ToolResult } from '../core/tool.ts';
import type { View } from '../core/view.ts';
import { prefixOf } from '../store/selectors.ts';
import { orAbort } from './abort.ts';
import { resultMaker, type ToResult } from './result.ts';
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
  returned: ToolResult;
  /** Absent if it failed before anyone had to decide. */
  decision?: Decision;
  /** Absent if the tool never started. */
  ms?: number;
}

/** Answers every call exactly once. Pure calls run side by side; any other runs alone, in its place. */
export async function runCalls(turn: Turn, calls: Call[]): Promise<ResultMessage[]> {
  const toResult = resultMaker(turn, calls.length);
  const results: Promise<ResultMessage>[] = [];
  for (const call of calls) {
    const prepared = await prepare(turn, call).catch((error) => notStarted(turn, call, error));
    if ('returned' in prepared) {
      results.push(answer(turn, prepared, toResult));
      continue;
    }
    await (prepared.pure ? results.at(-MOST_SIDE_BY_SIDE) : Promise.all(results));
    const result = authoriseAndRun(turn, prepared).then((ended) => answer(turn, ended, toResult));
    results.push(result);
    if (!prepared.pure) await result;
  }
  return Promise.all(results);
}

async function prepare(turn: Turn, asked: Call): Promise<Ready | Ended> {
  turn.signal.throwIfAborted();
  const tool = await orAbort(turn.findTool(asked.name), turn.signal);
  if (!tool) {
    const names = prefixOf(turn.store.getState().history)?.tools.map(({ name }) => name);
    throw new Error(`There is no tool named ${asked.name}. The tools are: ${names?.join(', ')}.`);
  }
  if (asked.malformed) throw new Error(`The arguments could not be read: ${asked.malformed}`);

  const hook = await turn.hooks.beforeCall(asked, turn.signal);
  turn.signal.throwIfAborted();
  if (hook.refusal) return refused(asked, { allowed: false, by: 'hook', reason: hook.refusal });
  const call = { ...asked, input: hook.input ?? asked.input };

  const parsed = tool.schema.safeParse(call.input);
  if (!parsed.success) throw new Error(`Wrong arguments for ${call.name}:\n${z.prettifyError(parsed.error)}`);
  const effects = tool.effects(parsed.data);
  return { call, tool, input: parsed.data, effects, pure: await turn.gate.isPure(effects) };
}

async function authoriseAndRun(turn: Turn, ready: Ready): Promise<Ended> {
  const { call, tool, input, effects } = ready;
  const { signal } = turn;
  try {
    signal.throwIfAborted();
    const preview = async () => tool.preview && masked(turn, await tool.preview(input));
    const decision = await orAbort(turn.gate.authorise(call, effects, preview, signal), signal);
    signal.throwIfAborted();
    if (!decision.allowed) return refused(call, decision);
    const start = () => run(turn, ready, decision.sandboxed);
    return { ...(await (ready.pure ? start() : turn.checkpoints.around(effects, start, signal))), decision };
  } catch (error) {
    return notStarted(turn, call, error);
  }
}

async function run(turn: Turn, { call, tool, input, effects }: Ready, sandboxed: boolean): Promise<Ended> {
  const { store, signal } = turn;
  signal.throwIfAborted();
  const at = Date.now();
  store.dispatch({ type: 'call-started', id: call.id, at });
  turn.surroundings.touch(effects);
  const show = (view: View) => store.dispatch({ type: 'call-view', id: call.id, view });
  const running = tool.run(input, { callId: call.id, signal, sandboxed, show });
  const returned = await orAbort(running, signal, GRACE_MS).catch((error) =>
    signal.aborted ? CUT_OFF : failure(error),
  );
  return { call, returned, ms: Date.now() - at };
}

async function answer(turn: Turn, { call, returned, decision, ms }: Ended, toResult: ToResult): Promise<ResultMessage> {
  const result = toResult(call.id, returned, ms ?? 0);
  if (ms !== undefined && !turn.signal.aborted) {
    const report = await turn.hooks.afterCall(call, result, turn.signal);
    if (report) result.content.push(text(turn.mask(report)));
  }
  turn.store.append(entryFor(result));
  turn.audit(masked(turn, call), decision, result.outcome);
  return result;
}

export const failure = (error: unknown): ToolResult => ({ content: messageOf(error), outcome: 'error' });

function notStarted(turn: Turn, call: Call, error: unknown): Ended {
  return { call, returned: turn.signal.aborted ? NOT_RUN : failure(error) };
}

function refused(call: Call, decision: Decision & { allowed: false }): Ended {
  return { call, returned: { content: decision.reason, outcome: 'refused' }, decision };
}
