import { oneLine, printable } from '../core/text.ts';
import type { Effect } from '../core/tool.ts';
import { NOTHING_CARRIED } from './bash/may-write.ts';
import { parseScript } from './bash/parse.ts';
import { doubtsAbout, refusalOf } from './judge-command.ts';
import type { Request } from './request.ts';
import { exactly, matchesText } from './rules.ts';
import { allow, allowedBy, askedBy, deniedBy, notInPlan, type Situation, strictest, type Verdict } from './verdict.ts';

const CTRL_C = '\x03';

/**
 * Any job may be, or have started, a shell, so what is typed is also judged as a command line. `unfinished` is what
 * the job has been sent since its last Enter.
 */
export async function judgeInput(
  { text, command, sandboxed }: Extract<Effect, { kind: 'input' }>,
  unfinished: string,
  situation: Situation,
): Promise<Verdict> {
  if (text === '') return allow('only waits');
  if (text === CTRL_C) return allow('only interrupts');
  const { mode, rules, paths, env } = situation;
  const title = `Type this into ${oneLine(command, 60)}${sandboxed ? '' : ', which is outside the sandbox'}?`;
  const requestFor = (keys: string): Request => {
    const source = linesTyped(keys);
    const script = parseScript(source, { ...paths, env, carried: [] });
    return { ...situation, source, script, title, carried: NOTHING_CARRIED, where: 'bare' };
  };
  const request = requestFor(unfinished + text);
  const rule = rules.match('input', ({ pattern }) => matchesText(pattern, command.trim()));

  const refusal = rule.deny ? deniedBy(rule.deny) : (refusalOf(request) ?? refusalOf(requestFor(text)));
  if (refusal) return refusal;
  if (mode === 'yolo') return allow('mode yolo');
  if (mode === 'plan') return notInPlan('typing into a job may make it write');

  // No rule for a command allows typing it.
  const doubts: Verdict[] = (await doubtsAbout(request)).map((doubt) => ({ ...doubt, rules: [] }));
  if (rule.ask) doubts.push(askedBy(rule.ask, title));
  if (doubts.length > 0) return strictest(doubts);
  if (rule.allow) return allowedBy(rule.allow);
  if (mode === 'auto' && sandboxed) return allow('mode auto');
  return { kind: 'ask', title, rules: [`input(${exactly(command.trim())})`] };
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
