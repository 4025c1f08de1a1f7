import type { Env, Paths } from '../config/paths.ts';
import type { Decision, Gate, Mode, PathPolicy } from '../core/permission.ts';
import type { Ask } from '../core/question.ts';
import type { Effect } from '../core/tool.ts';
import { createHosts } from './hosts.ts';
import { whyAutoAsks } from './policy.ts';
import { createQueue, questionFor, viewOf } from './questions.ts';
import { createRulebook, type Rulebook } from './rulebook.ts';
import { matchesTool, type RuleLists } from './rules.ts';
import { allow, allowedBy, askedBy, deniedBy, notInPlan, type Situation, strictest, type Verdict } from './verdict.ts';

interface GateOptions {
  paths: Paths;
  /** Like `sandboxReady`, called often. */
  policy: () => PathPolicy;
  /** The environment that commands get, so without the agent's keys. */
  env: Env;
  mode: () => Mode;
  /** Called for every command, so it should remember its answer. */
  sandboxReady: () => Promise<boolean>;
  /** From settings and flags. A bad one throws a `UsageError`. */
  rules: Partial<RuleLists>;
  ask: Ask;
}

interface PermissionGate extends Gate {
  /** Whether a sandboxed command may connect. Connections to one host share one question. */
  allowHost(host: string, port: number, signal?: AbortSignal): Promise<boolean>;
  rules: Rulebook;
}

const INTERRUPTED: Decision = { allowed: false, by: 'interrupt', reason: 'Interrupted before it ran.' };

/**
 * Judges each of a call's effects, takes the strictest verdict, and asks the user if that is a doubt. A path goes to
 * judge-path.ts, a command to judge-command.ts, and what is typed into a job to judge-input.ts.
 */
export function createGate(options: GateOptions): PermissionGate {
  const { paths, policy, env, ask } = options;
  const rules = createRulebook(paths, options.rules);
  const inTurn = createQueue();
  const hosts = createHosts(rules, options.mode, ask, inTurn);
  /** By a job's command: the keys that it has been sent since the last Enter. */
  const unfinished = new Map<string, string>();
  const unfinishedIn = (command: string) => unfinished.get(command) ?? '';

  async function situationFor(effects: Effect[], signal: AbortSignal): Promise<Situation> {
    // The file tools keep to the policy by themselves, so they never wait for the sandbox to be proved.
    const needsSandbox = effects.some(({ kind }) => kind === 'command' || kind === 'input');
    const sandboxReady = needsSandbox && options.mode() !== 'yolo' && (await options.sandboxReady());
    const mode = options.mode();
    const asks = mode === 'auto' && whyAutoAsks(paths, sandboxReady || !needsSandbox);
    return { paths, policy, rules, env, mode: asks ? 'ask' : mode, sandboxReady, signal };
  }

  /** Each judge is loaded on first use, the shell parser with it. */
  async function judgeEffect(effect: Effect, situation: Situation): Promise<Verdict> {
    switch (effect.kind) {
      case 'read':
      case 'write':
        return (await import('./judge-path.ts')).judgePath(effect.kind, effect.path, situation);
      case 'command':
        return (await import('./judge-command.ts')).judgeCommand(effect, situation);
      case 'input':
        return (await import('./judge-input.ts')).judgeInput(effect, unfinishedIn(effect.command), situation);
      case 'server':
        return judgeServer(effect.tool, effect.readOnly, situation);
    }
  }

  async function judge(effects: Effect[], signal: AbortSignal) {
    const situation = await situationFor(effects, signal);
    const verdict = strictest(await Promise.all(effects.map((effect) => judgeEffect(effect, situation))));
    const sandboxed = effects.some((effect) =>
      effect.kind === 'command'
        ? situation.mode !== 'yolo' && situation.sandboxReady && !effect.unsandboxed
        : effect.kind === 'input' && effect.sandboxed,
    );
    return { verdict, sandboxed };
  }

  const decide: Gate['authorise'] = async (call, effects, preview, signal) => {
    const first = await judge(effects, signal);
    if (first.verdict.kind !== 'ask') return decisionOf(first.verdict, first.sandboxed);

    const decision = await inTurn(async (): Promise<Decision> => {
      // The rules or the mode may have changed while this call waited its turn.
      const { verdict, sandboxed } = await judge(effects, signal);
      if (verdict.kind !== 'ask') return decisionOf(verdict, sandboxed);
      const question = questionFor(verdict, call, await viewOf(call, effects, preview));
      const { key, reason, by = 'user' } = await ask(question, signal);
      if (signal.aborted) return INTERRUPTED;
      if (key === 'n' || !question.choices.some((choice) => choice.key === key)) {
        const refusal = by === 'user' ? 'The user said no' : 'Not allowed';
        const said = reason ? `${refusal}: ${reason}` : `${refusal}. Do not try it another way.`;
        return { allowed: false, by, reason: said };
      }
      if (key === 'a') rules.add('allow', ...verdict.rules);
      return { allowed: true, by, sandboxed };
    }, signal);
    return decision ?? INTERRUPTED;
  };

  return {
    rules,
    allowHost: hosts.allowHost,

    async authorise(call, effects, preview, signal) {
      const decision = await decide(call, effects, preview, signal);
      if (!decision.allowed) return decision;
      for (const effect of effects) {
        if (effect.kind === 'command') hosts.commandStarts(call.id);
        if (effect.kind === 'input') {
          unfinished.set(effect.command, (unfinishedIn(effect.command) + effect.text).replace(/^.*[\r\n]/s, ''));
        }
      }
      return decision;
    },

    async isPure(effects) {
      for (const effect of effects) {
        if (effect.kind === 'write' || effect.kind === 'input') return false;
        if (effect.kind === 'server' && !effect.readOnly) return false;
        if (effect.kind !== 'command') continue;
        const { changesNothing } = await import('./judge-command.ts');
        if (!changesNothing(effect, paths, env)) return false;
      }
      return true;
    },
  };
}

function decisionOf(verdict: Exclude<Verdict, { kind: 'ask' }>, sandboxed: boolean): Decision {
  const { by } = verdict;
  return verdict.kind === 'allow' ? { allowed: true, by, sandboxed } : { allowed: false, by, reason: verdict.reason };
}

function judgeServer(tool: string, readOnly: boolean, { rules, mode }: Situation): Verdict {
  const rule = rules.match('mcp', ({ pattern }) => matchesTool(pattern, tool));
  const title = `Call ${tool}?`;
  if (rule.deny) return deniedBy(rule.deny);
  if (mode === 'yolo') return allow('mode yolo');
  if (mode === 'plan' && !readOnly) return notInPlan(`${tool} may change something`);
  if (rule.ask) return askedBy(rule.ask, title);
  if (rule.allow) return allowedBy(rule.allow);
  return mode === 'plan' ? allow('mode plan') : { kind: 'ask', title, rules: [tool] };
}
