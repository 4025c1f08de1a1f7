import { join } from 'node:path';
import { under } from '../files/paths.ts';
import { gitCommand, gitRunsProgram, repositoryAt } from './bash/git.ts';
import { whyShadowed } from './bash/may-write.ts';
import { onlyReads } from './bash/read-only.ts';
import type { Part, Script } from './bash/script.ts';
import { patternFor, runsItsInput, spellingOf } from './command-rules.ts';
import { judgePath } from './judge-path.ts';
import { hiddenReadIn } from './judge-reads.ts';
import { isWritable } from './policy.ts';
import { askOnce, kindsAllowing, type Request, ruleForWhole, ruleNaming } from './request.ts';
import { matchesText } from './rules.ts';
import { allow, allowedBy, strictest, type Verdict } from './verdict.ts';

/** Allows a command if the sandbox holds it, or if each part and redirect is read-only or has a rule. */
export function judgeParts(request: Request): Verdict {
  const { script, carried, where, mode, rules } = request;
  const whole = ruleForWhole(request);
  if (whole) return allowedBy(whole);

  // A program that cannot be named could be one that a rule forbids.
  const unnamed = script.parts.some(({ words: [name] }) => name && !name.known);
  const restricted = rules.all().some(({ list, kind }) => list !== 'allow' && kind === 'bash');
  if (!script.broken && !(unnamed && restricted)) {
    if (mode === 'auto' && where === 'sandbox') return allow('mode auto');
    const blanket = rules.find('allow', kindsAllowing(request), ({ pattern }) => pattern === '*');
    if (blanket) return allowedBy(blanket);
  }
  const pause = script.unclear ?? (where === 'sandbox' ? undefined : hiddenReadIn(request));
  if (pause) return askOnce(request, pause);
  if (where === 'leaving' && script.parts.some((part) => obeysWritableConfig(part, request))) {
    return askOnce(request, "sandboxed commands can change this repository's hooks and config");
  }

  const acting = script.parts.filter((part) => !onlyReads(part) || whyShadowed(part, carried));
  // Leaving the sandbox always takes a rule, even to read.
  const mustLeave = where === 'leaving' && acting.length === 0;
  const judged = mustLeave ? script.parts.filter(({ program }) => program) : acting;
  if (mustLeave && judged.length === 0) return askOnce(request, 'it names no program');
  const verdicts = [
    ...judged.map((part) => judgePart(part, request)),
    ...script.redirects.filter(({ access }) => access === 'write').map((each) => judgeWrite(each, request)),
  ];
  return verdicts.length > 0 ? strictest(verdicts) : allow('read-only');
}

function judgePart(part: Part, request: Request): Verdict {
  if (part.program === 'git' && gitRunsProgram(part)) {
    return askOnce(request, 'an option makes git run another program');
  }
  const rule = request.rules.find('allow', kindsAllowing(request), ({ pattern }) =>
    matchesText(pattern, spellingOf(part)),
  );
  if (rule) return allowedBy(rule);
  if (runsItsInput(part)) return askOnce(request, `${part.program} runs whatever it is given`);
  const shadowed = onlyReads(part) ? whyShadowed(part, request.carried) : undefined;
  const detail = shadowed && `This asks because ${shadowed}.`;
  return { kind: 'ask', title: request.title, detail, rules: [ruleNaming(request, patternFor(part))] };
}

function judgeWrite({ target, folder }: Script['redirects'][number], request: Request): Verdict {
  if (!target.known || target.glob || !folder.known) {
    return askOnce(request, `it cannot be told which file ${target.text} is`);
  }
  const verdict = judgePath('write', under(folder.value, target.value), request);
  return verdict.kind === 'ask' ? { ...verdict, title: request.title } : verdict;
}

/** A repository made inside the sandbox would otherwise get its hooks run outside it. */
function obeysWritableConfig(part: Part, request: Request): boolean {
  const policy = request.policy();
  const root = part.program === 'git' && repositoryAt(gitCommand(part).folder)?.root;
  if (!root || !isWritable(policy, root)) return false;
  return !policy.readOnly.includes(join(root, '.git')) && !policy.readOnly.includes(join(root, '.git/config'));
}
