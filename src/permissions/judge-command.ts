import type { Env, Paths } from '../config/paths.ts';
import type { CommandEffect, Effect } from '../core/tool.ts';
import { exactly } from './rules.ts';
import { allow, notInPlan, type Situation, type Verdict } from './verdict.ts';

type InputEffect = Extract<Effect, { kind: 'input' }>;
export type CommandJudge = ReturnType<typeof createCommandJudge>;

export function createCommandJudge(_paths: Paths, _env: Env) {
  const judge = (command: string, confined: boolean, { mode }: Situation): Verdict => {
    if (mode === 'plan') return notInPlan('this may write');
    if (mode === 'yolo' || (mode === 'auto' && confined)) return allow(`mode ${mode}`);
    return { kind: 'ask', title: 'Run this command?', rules: [`bash(${exactly(command)})`], onlyOnce: true };
  };
  return {
    judgeCommand: (effect: CommandEffect, situation: Situation) =>
      judge(effect.command, !effect.unsandboxed, situation),
    judgeInput: (effect: InputEffect, situation: Situation) => judge(effect.command, effect.sandboxed, situation),
    noteTyped: (_effect: InputEffect) => {},
    isPure: (_effect: CommandEffect) => false,
  };
}
