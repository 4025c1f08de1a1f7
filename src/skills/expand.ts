import type { Prompt, Skill } from './definitions.ts';

const PLACEHOLDER = /\$ARGUMENTS\[(\d+)\]|\$ARGUMENTS\b|\$(\d)(?!\w|[.,]\d)/g;

/** The words of a slash command's argument. Quotes keep words together. */
export const wordsOf = (argument: string): string[] =>
  [...argument.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(([word, double, single]) => double ?? single ?? word);

/** The message that a command file stands for. An argument for which it has no place goes at the end. */
export function expandCommand({ body }: Prompt, argument: string): string {
  const words = wordsOf(argument);
  // Some agents count from $1 and others from $0, so the file has to show which it was written for.
  const first = [...body.matchAll(PLACEHOLDER)].some(([placeholder]) => placeholder === '$0') ? 0 : 1;
  let placed = false;
  const message = body.replace(PLACEHOLDER, (placeholder, index?: string, position?: string) => {
    const value = index ? words[Number(index)] : position ? words[Number(position) - first] : argument;
    placed ||= value !== undefined;
    return value ?? placeholder;
  });
  return [
    message,
    // The model runs them, so that they meet the same permissions and sandbox as any other command.
    /(^|\s)!`/.test(body) && 'First run each command written above as !`command`, and read its output in its place.',
    argument && !placed && `ARGUMENTS: ${argument}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function expandSkill(skill: Skill, argument: string): string {
  const body = skill.body.replace(/\$\{CLAUDE_SKILL_DIR\}/g, () => skill.folder);
  const heading = `Skill "${skill.name}". Its relative paths start at ${skill.folder}`;
  return `${heading}\n\n${expandCommand({ ...skill, body }, argument)}`;
}
