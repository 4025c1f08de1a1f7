import type { Carried } from './bash/may-write.ts';
import type { Script } from './bash/script.ts';
import { exactly, type RuleKind } from './rules.ts';
import type { Doubt, Situation } from './verdict.ts';

/** A command line, or a line typed into a job, and how it would run. */
export interface Request extends Situation {
  source: string;
  script: Script;
  carried: Carried;
  /** `leaving` is out of a sandbox that works; `bare` is with none. */
  where: 'sandbox' | 'leaving' | 'bare';
  title: string;
}

/** The kinds of rule that can allow a request. "Always" saves the first. */
export const kindsAllowing = ({ where }: Request): RuleKind[] =>
  where === 'leaving' ? ['unsandboxed'] : ['bash', 'unsandboxed'];

export const ruleNaming = (request: Request, pattern: string) => `${kindsAllowing(request)[0]}(${pattern})`;

/** A rule that spells out the whole command line allows what no pattern can. */
export const ruleForWhole = (request: Request) =>
  request.rules.find('allow', kindsAllowing(request), ({ pattern }) => pattern === exactly(request.source.trim()));

export const askOnce = (request: Request, why: string): Doubt => ({
  kind: 'ask',
  title: request.title,
  detail: `This asks because ${why}${why.includes('\n') ? '' : '.'}`,
  rules: [ruleNaming(request, exactly(request.source.trim()))],
  onlyOnce: true,
});
