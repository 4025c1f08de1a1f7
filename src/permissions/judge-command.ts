import type { Env, Paths } from '../config/paths.ts';
import type { CommandEffect } from '../core/tool.ts';
import { under } from '../files/paths.ts';
import { NOTHING_CARRIED, whyItMayWrite } from './bash/may-write.ts';
import { parseScript } from './bash/parse.ts';
import { onlyReads } from './bash/read-only.ts';
import { catastropheIn } from './catastrophes.ts';
import { spellingsOf } from './command-rules.ts';
import { judgeParts } from './judge-parts.ts';
import { restrictionOn } from './judge-path.ts';
import { readRuleFor } from './judge-reads.ts';
import { lossesIn } from './losses/losses.ts';
import { askOnce, type Request, ruleForWhole } from './request.ts';
import { matchesHost, matchesText } from './rules.ts';
import { allow, askedBy, deniedBy, notInPlan, type Situation, strictest, type Verdict } from './verdict.ts';

const AS_ROOT = /^(sudo|sudoedit|doas|su|pkexec|run0)$/;
const MOST_LOSSES_NAMED = 12;

/** Never kept for later: where a `cd` leads depends on the disk as it is now. */
const scriptOf = ({ command, cwd, carried }: CommandEffect, { home }: Paths, env: Env) =>
  parseScript(command, { cwd, home, env, carried: carried.variables });

export function changesNothing(effect: CommandEffect, paths: Paths, env: Env): boolean {
  const script = scriptOf(effect, paths, env);
  return !script.lingers && !whyItMayWrite(script, effect.carried);
}

export async function judgeCommand(effect: CommandEffect, situation: Situation): Promise<Verdict> {
  const leaving = situation.sandboxReady && effect.unsandboxed;
  const script = scriptOf(effect, situation.paths, situation.env);
  const request: Request = {
    ...situation,
    source: effect.command,
    script,
    // Only the folder follows a command out of the sandbox.
    carried: leaving ? NOTHING_CARRIED : effect.carried,
    where: leaving ? 'leaving' : situation.sandboxReady ? 'sandbox' : 'bare',
    title: leaving ? 'Run this outside the sandbox?' : 'Run this command?',
  };

  const refusal = refusalOf(request);
  if (refusal) return refusal;
  if (request.mode === 'yolo') return allow('mode yolo');
  const doubts: Verdict[] = [];
  if (request.mode === 'plan') {
    const why = leaving ? 'this leaves the sandbox' : whyItMayWrite(script, NOTHING_CARRIED);
    if (why) return notInPlan(why);
    // To refuse here would leave nothing that can run once, say, a virtual environment is active.
    const shadowed = whyItMayWrite(script, request.carried);
    if (shadowed && !ruleForWhole(request)) doubts.push(askOnce(request, shadowed));
  }
  return strictest([...doubts, ...(await doubtsAbout(request)), judgeParts(request)]);
}

/** What holds in every mode. */
export function refusalOf(request: Request): Verdict | undefined {
  const denying = ruleAgainst('deny', request) ?? hostDenied(request);
  return catastropheIn(request.script, request.paths.home) ?? (denying && deniedBy(denying));
}

/** What asks even in the sandbox, and even when a pattern allows the command. */
export async function doubtsAbout(request: Request): Promise<Verdict[]> {
  const { script, title } = request;
  const doubts: Verdict[] = [];
  const asking = ruleAgainst('ask', request);
  if (asking) doubts.push(askedBy(asking, title));
  if (script.parts.some(({ program }) => AS_ROOT.test(program))) {
    doubts.push({ kind: 'ask', title, detail: 'It runs as another user, which always asks.', rules: [] });
  }
  // An "always" given when nothing was at stake does not count.
  const losses = ruleForWhole(request)?.saved === false ? [] : await lossesIn(script, request);
  if (losses.length > 0) {
    const more = losses.length > MOST_LOSSES_NAMED ? [`and ${losses.length - MOST_LOSSES_NAMED} more`] : [];
    const lines = [...losses.slice(0, MOST_LOSSES_NAMED), ...more].map((loss) => `- ${loss}`);
    doubts.push(askOnce(request, ['undo cannot bring back:', ...lines].join('\n')));
  }
  return doubts;
}

function ruleAgainst(list: 'ask' | 'deny', request: Request) {
  const { script, rules, where } = request;
  const covers = (pattern: string) => script.parts.flatMap(spellingsOf).some((text) => matchesText(pattern, text));
  const writes = script.redirects.filter(({ access }) => access === 'write');
  return (
    rules.find(list, where === 'leaving' ? ['bash', 'unsandboxed'] : ['bash'], ({ pattern }) => covers(pattern)) ??
    readRuleFor(list, request) ??
    writes
      .map(({ target, folder }) => restrictionOn(list, 'write', under(folder.value, target.value), request))
      .find(Boolean)
  );
}

/** Outside the sandbox no proxy sees the connection, so the addresses in the command have to do. */
function hostDenied({ script, rules }: Request) {
  return rules.find('deny', ['host'], ({ pattern }) =>
    script.parts
      .filter((part) => !onlyReads(part))
      .flatMap(({ args }) => args.filter(({ value }) => /^https?:\/\//i.test(value) && URL.canParse(value)))
      .map(({ value }) => new URL(value))
      .some(({ hostname, port, protocol }) =>
        matchesHost(pattern, hostname, Number(port || (protocol === 'http:' ? 80 : 443))),
      ),
  );
}
