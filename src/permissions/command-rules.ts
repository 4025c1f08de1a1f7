import { gitCommand } from './bash/git.ts';
import { isHarmlessVariable, nameAssigned } from './bash/read-only.ts';
import type { Part } from './bash/script.ts';
import type { Word } from './bash/words.ts';
import { exactly } from './rules.ts';

/** Programs whose first argument says what they will do. */
const HAS_SUBCOMMANDS =
  /^(git|npm|npx|pnpm|yarn|bunx?|deno|cargo|go|uvx?|pip3?|poetry|bundle|dotnet|make|just|brew|apt(-get)?)$/;
const INTERPRETERS = /^(python[\d.]*|node|tsx|ruby|perl|php|bash|sh|zsh|source|\.)$/;
/** First arguments after which the next one still says what will run. */
const LEADS_ON = /^(run|exec|x|dlx|-m)$/;
/** One use of these says nothing about the next. */
const NEVER_WIDENED =
  /^(rm|rmdir|mv|cp|ln|dd|tee|chmod|chown|kill|pkill|killall|find|xargs|env|eval|export|exec|curl|wget|ssh|scp|rsync|)$/;

const textOf = (words: Word[]) => words.map(({ text }) => text).join(' ');
const settingsOf = (part: Part) => part.assignments.filter((word) => !isHarmlessVariable(nameAssigned(word)));

/** What an allow rule must match. `NODE_OPTIONS=… npm test` is not `npm test`, though `CI=1 npm test` is. */
export const spellingOf = (part: Part): string => textOf([...settingsOf(part), ...part.words]);

/** What an ask or deny rule may match: also without variables, the program's folder or git's own options. */
export function spellingsOf(part: Part): string[] {
  const { name, args } = part.program === 'git' ? gitCommand(part) : { name: '', args: part.args };
  return [spellingOf(part), textOf(part.words), [part.program, name, textOf(args)].filter(Boolean).join(' ')];
}

/** The pattern that "always" offers: the program and its subcommand or script, with any further arguments. */
export function patternFor(part: Part): string {
  const [first, second] = part.args;
  const narrow = HAS_SUBCOMMANDS.test(part.program) || INTERPRETERS.test(part.program);
  const kept = narrow ? (LEADS_ON.test(first?.value ?? '') ? 3 : 2) : 1;
  // After an option, a star could stand for any subcommand or any code.
  const telling = kept === 3 ? second : first;
  const open = narrow && (!telling || telling.value.startsWith('-'));
  if (open || NEVER_WIDENED.test(part.program)) return exactly(spellingOf(part));
  return `${exactly(textOf([...settingsOf(part), ...part.words.slice(0, kept)]))} *`;
}

/** A rule for `python` or `python -` would cover whatever code is piped to it. */
export const runsItsInput = ({ program, args }: Part): boolean =>
  INTERPRETERS.test(program) && args.every(({ value }) => /^-[a-z]?$/.test(value));
