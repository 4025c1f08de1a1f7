import { oneLine } from '../core/text.ts';
import type { CommandEffect } from '../core/tool.ts';
import type { Part, Script } from './bash/parse.ts';
import { onlyReads, steersPrograms } from './bash/read-only.ts';
import { catastropheIn } from './catastrophes.ts';
import { patternFor, runsItsInput, spellingOf, spellingsOf } from './command-rules.ts';
import { judgePath, restrictionOn } from './judge-path.ts';
import { hiddenReadIn, readRuleFor } from './judge-reads.ts';
import { lossesIn } from './losses.ts';
import { under } from './real-path.ts';
import { exactly, matchesHost, matchesText, type RuleKind } from './rules.ts';
import {
  allow,
  allowedBy,
  askedBy,
  type Doubt,
  deniedBy,
  notInPlan,
  type Refusal,
  type Situation,
  strictest,
  type Verdict,
} from './verdict.ts';

type Carried = CommandEffect['carried'];

export const NOTHING_CARRIED: Carried = { functions: [], variables: [] };
const AS_ROOT = /^(sudo|sudoedit|doas|su|pkexec|run0)$/;
const MOST_LOSSES_NAMED = 12;

/** A command line, or a line typed into a job, and how it would run. */
export interface Request {
  source: string;
  script: Script;
  carried: Carried;
  /** `leaving` is out of a sandbox that works; `bare` is with none. */
  where: 'sandbox' | 'leaving' | 'bare';
  title: string;
}

const partOnlyReads = (part: Part, carried: Carried) =>
  onlyReads(part) && !carried.functions.includes(part.program) && !carried.variables.some(steersPrograms);

/** Why a script is not provably read-only. Undefined if it is. */
export function whyItMayWrite(script: Script, carried: Carried): string | undefined {
  if (script.unclear) return script.unclear;
  const written = script.redirects.find(({ access }) => access === 'write');
  if (written) return `it writes ${written.target.text}`;
  const part = script.parts.find((each) => !partOnlyReads(each, carried));
  if (!part) return undefined;
  const shown = `\`${oneLine(spellingOf(part), 60)}\``;
  if (!onlyReads(part)) return `${shown} is not known to only read`;
  const cause = carried.variables.find(steersPrograms) ?? `the function ${part.program}`;
  return `an earlier command set ${cause}, which may change what ${shown} does`;
}

/** What holds in every mode. */
export function refusalOf(script: Script, situation: Situation): Refusal | undefined {
  const denying = ruleAgainst('deny', script, situation);
  return catastropheIn(script, situation.paths.home) ?? (denying && deniedBy(denying));
}

function ruleAgainst(list: 'ask' | 'deny', script: Script, situation: Situation, leaving = false) {
  const { rules } = situation;
  const urls = () =>
    script.parts
      .filter((part) => !onlyReads(part))
      .flatMap(({ args }) => args.filter(({ value }) => /^https?:\/\//i.test(value) && URL.canParse(value)))
      .map(({ value }) => new URL(value));
  const portOf = (url: URL) => Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  return (
    rules.find(list, leaving ? ['bash', 'unsandboxed'] : ['bash'], ({ pattern }) =>
      script.parts.flatMap(spellingsOf).some((text) => matchesText(pattern, text)),
    ) ??
    (list === 'deny'
      ? rules.find(list, ['host'], ({ pattern }) =>
          urls().some((url) => matchesHost(pattern, url.hostname, portOf(url))),
        )
      : undefined) ??
    readRuleFor(list, script, situation) ??
    script.redirects
      .filter(({ access }) => access === 'write')
      .map(({ target, folder }) => restrictionOn(list, 'write', under(folder.value, target.value), situation))
      .find(Boolean)
  );
}

const kindsAllowing = ({ where }: Request): RuleKind[] =>
  where === 'leaving' ? ['unsandboxed'] : ['bash', 'unsandboxed'];
const ruleNaming = (request: Request, pattern: string) => `${kindsAllowing(request)[0]}(${pattern})`;

/** A rule that spells out the whole command line allows what no pattern can. */
const ruleForWhole = (request: Request, { rules }: Situation) =>
  rules.find('allow', kindsAllowing(request), ({ pattern }) => pattern === exactly(request.source.trim()));

const askOnce = (request: Request, detail: string): Doubt => ({
  kind: 'ask',
  title: request.title,
  detail,
  rules: [ruleNaming(request, exactly(request.source.trim()))],
  onlyOnce: true,
});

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
    doubts.push(askOnce(request, ['Undo cannot bring back:', ...lines].join('\n')));
  }
  return doubts;
}

export async function judgeScript(request: Request, situation: Situation): Promise<Verdict> {
  const { script, where } = request;
  const { mode } = situation;
  const refusal = refusalOf(script, situation);
  if (refusal) return refusal;
  const keptIn = where === 'leaving' && ruleAgainst('deny', script, situation, true);
  if (keptIn) return deniedBy(keptIn);
  if (mode === 'yolo') return allow('mode yolo');
  if (mode === 'plan') {
    const why = where === 'leaving' ? 'this leaves the sandbox' : whyItMayWrite(script, request.carried);
    if (why) return notInPlan(why);
  }
  return strictest([...(await doubtsAbout(request, situation)), judgeParts(request, situation)]);
}

function judgeParts(request: Request, situation: Situation): Verdict {
  const { script, carried, where, title } = request;
  const { mode, rules } = situation;
  const whole = ruleForWhole(request, situation);
  if (whole?.saved === false) return allowedBy(whole);

  const restricted = rules.all().some(({ list, kind }) => list !== 'allow' && kind === 'bash');
  const unnamed = script.broken || script.parts.some(({ words: [name] }) => name && !name.known);
  // What cannot be named could be what a rule forbids.
  const open = !script.broken && !(unnamed && restricted);
  if (mode === 'auto' && where === 'sandbox' && open) return allow('mode auto');
  const blanket = rules.find('allow', kindsAllowing(request), ({ pattern }) => pattern === '*');
  if (blanket && open) return allowedBy(blanket);

  const pause = script.unclear ?? (where === 'sandbox' ? undefined : hiddenReadIn(script, situation));
  if (pause) return askOnce(request, `This asks because ${pause}.`);

  const acting = script.parts.filter((part) => !partOnlyReads(part, carried));
  // Leaving the sandbox always takes a rule, even to read.
  const judged = where === 'leaving' && acting.length === 0 ? script.parts.filter(({ program }) => program) : acting;
  const verdicts = judged.map((part): Verdict => {
    const rule = rules.find('allow', kindsAllowing(request), ({ pattern }) => matchesText(pattern, spellingOf(part)));
    if (rule) return allowedBy(rule);
    if (runsItsInput(part)) return askOnce(request, `${part.program} runs whatever it is given.`);
    const shadowed = onlyReads(part) && !partOnlyReads(part, carried);
    const detail = shadowed
      ? `This asks because ${whyItMayWrite({ ...script, parts: [part], redirects: [] }, carried)}.`
      : undefined;
    return { kind: 'ask', title, detail, rules: [ruleNaming(request, patternFor(part))] };
  });
  for (const { access, target, folder } of script.redirects) {
    if (access === 'read') continue;
    const verdict =
      target.known && !target.glob && folder.known
        ? judgePath('write', under(folder.value, target.value), situation)
        : askOnce(request, `It cannot be told which file ${target.text} is.`);
    verdicts.push(verdict.kind === 'ask' ? { ...verdict, title } : verdict);
  }
  return verdicts.length > 0 ? strictest(verdicts) : allow('read-only');
}
