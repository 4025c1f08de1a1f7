import type { Env, Paths } from '../config/paths.ts';
import type { Notify } from '../core/event.ts';
import type { Hooks } from '../core/hooks.ts';
import { type Call, textOf } from '../core/message.ts';
import type { Mode } from '../core/permission.ts';
import type { Ask } from '../core/question.ts';
import { clip, oneLine } from '../core/text.ts';
import { type ClaudeCall, claudeCall, claudeResponse, meetsCondition } from './claude-call.ts';
import type { Reply } from './run.ts';
import { type Hook, type HookEvent, type HookSource, readHooks } from './settings.ts';

/** The most that the hooks of one event say to the model. */
const TEXT_LIMIT = 10_000;
const CLAUDE_MODES: Record<Mode, string> = { plan: 'plan', ask: 'default', auto: 'auto', yolo: 'bypassPermissions' };

export interface HookOptions {
  sources: HookSource[];
  paths: Paths;
  /** The environment that commands get, so without the agent's keys. */
  env: Env;
  conversationId: string;
  transcriptPath: string;
  mode(): Mode;
  /** The model's latest words. */
  lastReply(): string;
  ask: Ask;
  notify: Notify;
  /** Interrupts the turn. */
  stopTurn(): void;
}

export interface ConversationHooks extends Hooks {
  /** The same hooks for a child, at whose end `SubagentStop` runs in place of `Stop`. */
  forSubagent(name: string): Hooks;
}

export function createHooks(options: HookOptions): ConversationHooks {
  const { paths, notify } = options;
  const all = options.sources.flatMap((source) => readHooks(source, notify));
  const env = { ...options.env, CLAUDE_PROJECT_DIR: paths.workspace };
  const reported = new Set<Hook>();
  /** What hooks said before a call, until its result can carry it. */
  const contexts = new WeakMap<AbortSignal, Map<string, string | undefined>>();

  async function runOne(hook: Hook, input: object, signal: AbortSignal): Promise<Reply> {
    const reply = await (await import('./run.ts')).runHook(hook, input, paths.cwd, env, signal);
    const name = `${hook.event} hook \`${oneLine(hook.command, 60)}\` in ${hook.file}`;
    if (reply.failure && !reported.has(hook)) {
      reported.add(hook);
      notify('warning', `The ${name} failed: ${reply.failure}`);
    }
    if (reply.message) notify('info', clip(reply.message, TEXT_LIMIT));
    if (reply.stop && !hook.async) {
      notify('warning', `The ${name} stopped the turn: ${clip(reply.stop, TEXT_LIMIT)}`);
      options.stopTurn();
    }
    return reply;
  }

  /** Runs the hooks side by side. A command that several files name runs once. */
  async function run(hooks: Hook[], fields: object, signal: AbortSignal): Promise<Reply[]> {
    const distinct = new Map(hooks.map((hook) => [JSON.stringify([hook.command, hook.args]), hook]));
    const replies = [...distinct.values()].map((hook) => {
      const input = {
        session_id: options.conversationId,
        transcript_path: options.transcriptPath,
        cwd: paths.cwd,
        permission_mode: CLAUDE_MODES[options.mode()],
        hook_event_name: hook.event,
        ...fields,
      };
      const reply = runOne(hook, input, signal);
      return hook.async ? {} : reply;
    });
    return Promise.all(replies);
  }

  async function hooksFor(event: HookEvent, call: ClaudeCall): Promise<Hook[]> {
    const hooks = all.filter((hook) => hook.event === event && call.names.some(hook.matches));
    const met = await Promise.all(hooks.map((hook) => !hook.if || meetsCondition(hook.if, call, paths)));
    return hooks.filter((_, index) => met[index]);
  }

  async function confirm(call: Call, doubt: string, signal: AbortSignal): Promise<string | undefined> {
    const { key, reason } = await options.ask(
      {
        kind: 'permission',
        title: `A hook asks: run ${call.name}?`,
        view: { kind: 'text', text: JSON.stringify(call.input, null, 2) },
        detail: doubt,
        choices: [
          { key: 'y', label: 'Once' },
          { key: 'n', label: 'No' },
        ],
        callId: call.id,
      },
      signal,
    );
    return key === 'n' ? `A hook asked the user (${doubt}), and the answer was no. ${reason ?? ''}`.trim() : undefined;
  }

  function hooksOf(subagent?: string): Hooks {
    const fieldsOf = (id: string, { names, input }: ClaudeCall) => ({
      agent_type: subagent,
      tool_name: names[0],
      tool_input: input,
      tool_use_id: id,
    });
    return {
      async beforeCall(call, signal) {
        const theirs = claudeCall(call, paths);
        const replies = await run(await hooksFor('PreToolUse', theirs), fieldsOf(call.id, theirs), signal);
        const objection = joined(replies.map((reply) => reply.objection ?? reply.stop));
        if (objection) return { refusal: `A hook refused this call: ${objection}` };
        const updated = replies.findLast((reply) => reply.updatedInput)?.updatedInput;
        const input = updated && theirs.restore(updated);
        const doubt = joined(replies.map((reply) => reply.doubt));
        const context = joined(replies.map((reply) => reply.context));
        if (context) contexts.getOrInsert(signal, new Map()).set(call.id, context);
        return { input, refusal: doubt && (await confirm({ ...call, input: input ?? call.input }, doubt, signal)) };
      },

      async afterCall(call, result, signal) {
        if (result.outcome === 'refused' || result.outcome === 'interrupted') return;
        const theirs = claudeCall(call, paths);
        const failed = result.outcome === 'error';
        const hooks = await hooksFor(failed ? 'PostToolUseFailure' : 'PostToolUse', theirs);
        const outcome = failed ? { error: textOf(result.content) } : { tool_response: claudeResponse(theirs, result) };
        const replies = await run(hooks, { ...fieldsOf(call.id, theirs), ...outcome }, signal);
        const said = replies.flatMap((reply) => [reply.objection, reply.context, reply.printed]);
        const text = joined([contexts.get(signal)?.get(call.id), ...said]);
        return text && `A hook reports:\n${text}`;
      },

      async beforeStop(again, signal) {
        const event = subagent === undefined ? 'Stop' : 'SubagentStop';
        const hooks = all.filter((hook) => hook.event === event && hook.matches(subagent ?? ''));
        if (hooks.length === 0) return;
        const who = subagent === undefined ? { last_assistant_message: options.lastReply() } : { agent_type: subagent };
        const replies = await run(hooks, { stop_hook_active: again, ...who }, signal);
        if (replies.some((reply) => reply.stop)) return;
        return joined(replies.flatMap((reply) => [reply.objection, reply.context]));
      },
    };
  }

  return { ...hooksOf(), forSubagent: hooksOf };
}

const joined = (texts: (string | undefined)[]): string | undefined =>
  clip(texts.filter(Boolean).join('\n'), TEXT_LIMIT) || undefined;
