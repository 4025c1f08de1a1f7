import { under } from '../files/paths.ts';
import { NOTHING_CARRIED, whyItMayWrite } from './bash/may-write.ts';
import { onlyReads } from './bash/read-only.ts';
import type { Script } from './bash/script.ts';
import { catastropheIn } from './catastrophes.ts';
import { spellingsOf } from './command-rules.ts';
import { judgeParts } from './judge-parts.ts';
import { restrictionOn } from './judge-path.ts';
import { readRuleFor } from './judge-reads.ts';
import { lossesIn } from './losses.ts';
import { askOnce, type Request, ruleForWhole } from './request.ts';
import { matchesHost, matchesText } from './rules.ts';
import {
  allow,
  askedBy,
  type Doubt,
  deniedBy,
  notInPlan,
  type Refusal,
  type Situation,
  strictest,
  type Verdict,
} from './verdict.ts';

const AS_ROOT = /^(sudo|sudoedit|doas|su|pkexec|run0)$/;
const MOST_LOSSES_NAMED = 12;

export async function judgeScript(request: Request, situation: Situation): Promise<Verdict> {
  const { script, where } = request;
  const { mode } = situation;
  const refusal = refusalOf(script, situation, where === 'leaving');
  if (refusal) return refusal;
  if (mode === 'yolo') return allow('mode yolo');
  const doubts: Verdict[] = [];
  if (mode === 'plan') {
    const why = where === 'leaving' ? 'this leaves the sandbox' : whyItMayWrite(script, NOTHING_CARRIED);
    if (why) return notInPlan(why);
    // To refuse here would leave nothing that can run once, say, a virtual environment is active.
    const shadowed = whyItMayWrite(script, request.carried);
    if (shadowed && !ruleForWhole(request, situation)) doubts.push(askOnce(request, shadowed));
  }
  return strictest([...doubts, ...(await doubtsAbout(request, situation)), judgeParts(request, situation)]);
}

/** What holds in every mode. */
export function refusalOf(script: Script, situation: Situation, leaving = false): Refusal | undefined {
  const denying = ruleAgainst('deny', script, situation, leaving) ?? hostDenied(script, situation);
  return catastropheIn(script, situation.paths.home) ?? (denying && deniedBy(denying));
}

/** What asks even in the sandbox, and even when a pattern allows the command. */
export async function doubtsAbout(request: Request, situation: Situation): Promise<Doubt[]> {
  const { script, title } = request;
  const doubts: Doubt[] = [];
  const asking = ruleAgainst('ask', script, situation, request.where === 'leaving');
  if (asking) doubts.push(askedBy(asking, title));
  if (script.parts.some(({ program }) => AS_ROOT.test(program))) {
    doubts.push({ kind: 'ask', title, detail: 'It runs as another user, which always asks.', rules: [] });
  }
  // An "always" given when nothing was at stake does not count.
  const losses = ruleForWhole(request, situation)?.saved === false ? [] : await lossesIn(script, situation);
  if (losses.length > 0) {
    const more = losses.length > MOST_LOSSES_NAMED ? [`and ${losses.length - MOST_LOSSES_NAMED} more`] : [];
    const lines = [...losses.slice(0, MOST_LOSSES_NAMED), ...more].map((loss) => `- ${loss}`);
    doubts.push(askOnce(request, ['undo cannot bring back:', ...lines].join('\n')));
  }
  return doubts;
}

function ruleAgainst(list: 'ask' | 'deny', script: Script, situation: Situation, leaving: boolean) {
  const covers = (pattern: string) => script.parts.flatMap(spellingsOf).some((text) => matchesText(pattern, text));
  const writes = script.redirects.filter(({ access }) => access === 'write');
  return (
    situation.rules.find(list, leaving ? ['bash', 'unsandboxed'] : ['bash'], ({ pattern }) => covers(pattern)) ??
    readRuleFor(list, script, situation) ??
    writes
      .map(({ target, folder }) => restrictionOn(list, 'write', under(folder.value, target.value), situation))
      .find(Boolean)
  );
}

/** Outside the sandbox no proxy sees the connection, so the addresses in the command have to do. */
function hostDenied(script: Script, { rules }: Situation) {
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
