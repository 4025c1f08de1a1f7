import type { Command } from '../../src/core/command.ts';
import type { Draft } from './editor.ts';

export type CommandSummary = Pick<Command, 'name' | 'description' | 'argumentHint'>;

/** The word at the caret that a menu can complete. */
export interface Target {
  kind: 'command' | 'file';
  query: string;
  start: number;
  end: number;
}

export interface Suggestion {
  label: string;
  detail?: string;
  isPath?: boolean;
  /** What takes the place of the target. */
  text: string;
}

export function targetAt({ text, caret }: Draft): Target | undefined {
  const before = text.slice(0, caret);
  const after = text.slice(caret);
  const wordEnd = caret + after.search(/\s|$/);
  if (/^\/[^\s/]*$/.test(before)) return { kind: 'command', query: before.slice(1), start: 0, end: wordEnd };

  const mention = /(?<![\w@./\\-])@(?:"([^"\n]{0,300})|([^\s"]{0,300}))$/.exec(before);
  if (!mention) return undefined;
  const [, quoted, bare = ''] = mention;
  const end = quoted === undefined ? wordEnd : caret + (/^[^"\n@]*"/.exec(after)?.[0].length ?? 0);
  return { kind: 'file', query: (quoted ?? bare).replace(/^\.\//, ''), start: mention.index, end };
}

/** The command of that name, then those that start with the query, then those that contain it. */
export function commandSuggestions(commands: CommandSummary[], query: string): Suggestion[] {
  const typed = query.toLowerCase();
  const rank = (name: string) => (name === typed ? 0 : name.startsWith(typed) ? 1 : 2);
  return commands
    .filter(({ name }) => name.toLowerCase().includes(typed))
    .sort((a, b) => rank(a.name.toLowerCase()) - rank(b.name.toLowerCase()))
    .map(({ name, description, argumentHint }) => ({
      label: argumentHint ? `/${name} ${argumentHint}` : `/${name}`,
      detail: description,
      text: `/${name} `,
    }));
}

/** A folder is left unfinished, so that the menu goes on to what is in it, until it is chosen again. */
export function fileSuggestion(path: string, query: string): Suggestion {
  const quote = /\s/.test(path) ? '"' : '';
  return {
    label: path,
    isPath: true,
    text: path.endsWith('/') && path !== query ? `@${quote}${path}` : `@${quote}${path}${quote} `,
  };
}

/** Earlier messages that contain the query, newest first. */
export function historySuggestions(entries: string[], query: string): Suggestion[] {
  const typed = query.toLowerCase();
  return entries.toReversed().flatMap((text) => {
    const at = text.toLowerCase().indexOf(typed);
    if (at < 0) return [];
    // A match far into a long message is shown with a little of what leads up to it.
    return { label: at > 40 ? `…${text.slice(at - 20)}` : text, text };
  });
}
