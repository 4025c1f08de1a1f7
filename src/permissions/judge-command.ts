import type { Env, Paths } from '../config/paths.ts';
import { oneLine, printable } from '../core/text.ts';
import type { CommandEffect, Effect } from '../core/tool.ts';
import { NOTHING_CARRIED, whyItMayWrite } from './bash/may-write.ts';
import { parseScript } from './bash/parse.ts';
import type { Script } from './bash/script.ts';
import { doubtsAbout, judgeScript, refusalOf } from './judge-script.ts';
import { exactly, type List, matchesText } from './rules.ts';
import { allow, allowedBy, askedBy, deniedBy, notInPlan, type Situation, strictest, type Verdict } from './verdict.ts';

type InputEffect = Extract<Effect, { kind: 'input' }>;
export type CommandJudge = ReturnType<typeof createCommandJudge>;

const MOST_REMEMBERED = 32;
const CTRL_C = '\x03';

/** Judges commands, and what is typed into them. */
export function createCommandJudge(paths: Paths, env: Env) {
  const parsed = new Map<string, Script>();
  /** By job command: what has been typed since the last Enter. */
  const unfinished = new Map<string, string>();

  const parse = (source: string, cwd = paths.cwd, carried: string[] = []) =>
    parseScript(source, { cwd, home: paths.home, env, carried });

  /** `isPure` and `judgeCommand` share one parse. It goes stale with the disk, so a judgement uses it up. */
  function scriptOf({ command, cwd, carried }: CommandEffect, keep: boolean): Script {
    const key = [cwd, carried.variables, command].join('\0');
    const script = parsed.get(key) ?? parse(command, cwd, carried.variables);
    if (parsed.size >= MOST_REMEMBERED) parsed.clear();
    if (keep) parsed.set(key, script);
    else parsed.delete(key);
    return script;
  }

  return {
    isPure(effect: CommandEffect): boolean {
      const script = scriptOf(effect, true);
      return !script.lingers && !whyItMayWrite(script, effect.carried);
    },

    judgeCommand(effect: CommandEffect, situation: Situation): Promise<Verdict> {
      const where = situation.sandboxReady ? (effect.unsandboxed ? 'leaving' : 'sandbox') : 'bare';
      const request = {
        source: effect.command,
        script: scriptOf(effect, false),
        // Only the folder follows a command out of the sandbox.
        carried: where === 'leaving' ? NOTHING_CARRIED : effect.carried,
        title: where === 'leaving' ? 'Run this outside the sandbox?' : 'Run this command?',
      };
      return judgeScript({ ...request, where }, situation);
    },

    /** Any job may be, or have started, a shell, so what is typed is also judged as a command line. */
    async judgeInput({ text, command, sandboxed }: InputEffect, situation: Situation): Promise<Verdict> {
      const { mode, rules } = situation;
      if (text === CTRL_C) return allow('only interrupts');
      const source = linesTyped((unfinished.get(command) ?? '') + text);
      const script = parse(source);
      const ruleIn = (list: List) => rules.find(list, ['input'], ({ pattern }) => matchesText(pattern, command.trim()));
      const [denying, asking, allowing] = [ruleIn('deny'), ruleIn('ask'), ruleIn('allow')];
      const refusal = denying
        ? deniedBy(denying)
        : (refusalOf(script, situation) ?? refusalOf(parse(linesTyped(text)), situation));
      if (refusal) return refusal;
      if (mode === 'yolo') return allow('mode yolo');
      if (mode === 'plan') return notInPlan('typing into a job may make it write');

      const title = `Type this into ${oneLine(command, 60)}${sandboxed ? '' : ', which is outside the sandbox'}?`;
      const request = { source, script, title, carried: NOTHING_CARRIED, where: 'bare' as const };
      const doubts = (await doubtsAbout(request, situation)).map((doubt) => ({ ...doubt, rules: [] }));
      if (asking) doubts.push({ ...askedBy(asking, title), rules: [] });
      if (doubts.length > 0) return strictest(doubts);
      if (allowing) return allowedBy(allowing);
      if (mode === 'auto' && sandboxed) return allow('mode auto');
      return { kind: 'ask', title, rules: [`input(${exactly(command.trim())})`] };
    },

    noteTyped({ text, command }: InputEffect): void {
      const typed = linesTyped((unfinished.get(command) ?? '') + text);
      const rest = typed.slice(typed.lastIndexOf('\n') + 1);
      if (rest) unfinished.set(command, rest);
      else unfinished.delete(command);
    },
  };
}

/** What a terminal makes of keys: Enter ends a line, Ctrl+C and Ctrl+U drop one, and Backspace a character. */
function linesTyped(keys: string): string {
  const typed: string[] = [];
  for (const key of keys.replaceAll('\r', '\n')) {
    if (key === CTRL_C || key === '\x15') typed.length = typed.lastIndexOf('\n') + 1;
    else if (key !== '\x7f' && key !== '\b') typed.push(key);
    else if (typed.at(-1) !== '\n') typed.pop();
  }
  return printable(typed.join(''));
}
