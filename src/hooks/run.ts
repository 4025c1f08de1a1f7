import type { Readable } from 'node:stream';
import * as z from 'zod';
import type { Env } from '../config/paths.ts';
import { messageOf } from '../core/errors.ts';
import { oneLine, printable } from '../core/text.ts';
import { validate } from '../core/validate.ts';
import { startGroup } from '../shell/process-group.ts';
import type { Hook } from './settings.ts';

/** Room for an `updatedInput` that holds a whole file. */
const OUTPUT_LIMIT = 10_000_000;
const BLOCKING_EXIT = 2;

const words = z.string().nullish();
const outputSchema = z.object({
  continue: z.boolean().nullish(),
  stopReason: words,
  systemMessage: words,
  decision: z.enum(['block', 'approve']).nullish(),
  reason: words,
  hookSpecificOutput: z
    .object({
      permissionDecision: z.enum(['allow', 'deny', 'ask', 'defer']).nullish(),
      permissionDecisionReason: words,
      updatedInput: z.looseObject({}).nullish(),
      additionalContext: words,
    })
    .nullish(),
});

/** What one run of a hook came to. */
export interface Reply {
  /** Why it objects: to the call, to its result, or to the turn ending. */
  objection?: string;
  /** Why the user should confirm the call. */
  doubt?: string;
  updatedInput?: Record<string, unknown>;
  /** For the model, whatever was decided. */
  context?: string;
  /** What it printed, unless that was a decision. */
  printed?: string;
  /** For the user. */
  message?: string;
  /** Why it ends the turn. */
  stop?: string;
  /** How it went wrong. */
  failure?: string;
}

/** Never rejects. After an interrupt the reply is empty. */
export async function runHook(hook: Hook, input: object, cwd: string, env: Env, signal: AbortSignal): Promise<Reply> {
  const reply = await execute(hook, input, cwd, env, signal).catch((error): Reply => ({ failure: messageOf(error) }));
  if (signal.aborted) return {};
  return reply.failure && hook.onFailure === 'block'
    ? { ...reply, objection: `The hook failed: ${reply.failure}` }
    : reply;
}

async function execute(hook: Hook, input: object, cwd: string, env: Env, signal: AbortSignal): Promise<Reply> {
  const filled = (text: string) => text.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => env.CLAUDE_PROJECT_DIR ?? '');
  const group = hook.args
    ? await startGroup(filled(hook.command), hook.args.map(filled), cwd, env)
    : await startGroup('bash', ['--norc', '-c', hook.command], cwd, env);
  const [stdout, stderr] = [collect(group.child.stdout), collect(group.child.stderr)];
  group.child.stdin.end(`${JSON.stringify(input)}\n`);

  let cutShort = () => {};
  const exit = await new Promise<number | string | undefined>((resolve) => {
    cutShort = () => resolve(undefined);
    const timer = setTimeout(cutShort, signal.aborted ? 0 : hook.timeout * 1000);
    signal.addEventListener('abort', cutShort);
    group.ended.then(resolve).finally(() => clearTimeout(timer));
  });
  signal.removeEventListener('abort', cutShort);
  if (exit === undefined) {
    await group.kill();
    return { failure: `it timed out after ${hook.timeout} s` };
  }
  group.release();
  return interpret(exit, stdout(), stderr());
}

function collect(stream: Readable): () => string {
  let text = '';
  stream.setEncoding('utf8').on('data', (chunk) => {
    if (text.length < OUTPUT_LIMIT) text += chunk;
  });
  return () => printable(text).trim();
}

function interpret(exit: number | string, stdout: string, stderr: string): Reply {
  const decided = decisionIn(stdout);
  if (exit === BLOCKING_EXIT) {
    return {
      ...decided,
      failure: undefined,
      objection: decided?.objection ?? (stderr || stdout || 'No reason given.'),
    };
  }
  if (decided) return decided;
  const printed = [stdout, stderr].filter(Boolean).join('\n');
  if (exit === 0) return { printed };
  return { printed, failure: [`it ended with ${exit}`, oneLine(stderr, 200)].filter(Boolean).join(', ') };
}

/** Undefined for plain text, which includes a linter's JSON report. */
function decisionIn(stdout: string): Reply | undefined {
  if (!/^\{\s*(\}|.*"(continue|decision|systemMessage|hookSpecificOutput|suppressOutput)")/s.test(stdout)) return;
  try {
    const output = validate(outputSchema, JSON.parse(stdout));
    const { permissionDecision, permissionDecisionReason, updatedInput, additionalContext } =
      output.hookSpecificOutput ?? {};
    const reason = permissionDecisionReason || output.reason || 'No reason given.';
    return {
      objection: permissionDecision === 'deny' || output.decision === 'block' ? reason : undefined,
      doubt: permissionDecision === 'ask' || permissionDecision === 'defer' ? reason : undefined,
      updatedInput: updatedInput ?? undefined,
      context: additionalContext ?? undefined,
      message: output.systemMessage ?? undefined,
      stop: output.continue === false ? output.stopReason || reason : undefined,
    };
  } catch (error) {
    return { failure: `its output is not a valid decision, ${oneLine(messageOf(error), 200)}` };
  }
}
