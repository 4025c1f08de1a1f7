import picomatch from 'picomatch';
import type { WordPart, Word as WrittenWord } from 'unbash';
import { namesIn, under } from '../../files/paths.ts';

/** One word of a command, as the program receives it. */
export interface Word {
  /** Without quotes. Where it is not `known`, a best guess, good only for finding danger. */
  value: string;
  /** Whether the text alone settles it. A glob counts as known. */
  known: boolean;
  /** Present if the shell matches it against files: the pattern, with its quoted parts escaped. */
  glob?: string;
  /** What stands for it in a rule: the value if that is known, else the source. Never a variable's value. */
  text: string;
}

/** The value of a variable by its name, or of a substitution by its text. */
export type Variables = (name: string) => { value: string; known: boolean };

const MOST_ALTERNATIVES = 256;
const MOST_STARS = 4;
const MOST_MATCHES = 10_000;

export const literal = (value: string): Word => ({ value, known: true, text: value });
export const unknown = (text: string): Word => ({ value: text, known: false, text });

/** What the shell makes of a word: several, where it has braces. */
export function wordsOf(written: WrittenWord, variables: Variables): Word[] {
  let words = [{ value: '', pattern: '' }];
  let known = true;
  let isGlob = false;
  const append = (texts: string[], asPattern = false) => {
    words = words.flatMap(({ value, pattern }) =>
      texts.map((text) => ({
        value: value + text,
        pattern: pattern + (asPattern ? text : text.replace(/[\\*?[\]]/g, '\\$&')),
      })),
    );
  };
  const substitute = (name: string) => {
    const variable = variables(name);
    // Without quotes, a space would split the word.
    known &&= variable.known && (written.text.startsWith('"') || !/\s/.test(variable.value));
    append([variable.value]);
  };

  function add(part: WordPart): void {
    if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted') append([part.value]);
    else if (part.type === 'DoubleQuoted') part.parts.forEach(add);
    else if (part.type === 'SimpleExpansion') substitute(part.text.slice(1));
    else if (part.type === 'CommandExpansion') substitute(part.text);
    else if (part.type === 'ParameterExpansion' && /^\$\{\w+(:?\?.*)?\}$/.test(part.text)) {
      if (part.operation && variables(part.parameter).value === '') giveUp(part);
      else substitute(part.parameter);
    } else if (part.type === 'Glob') {
      isGlob = true;
      append([part.text], true);
    } else if (part.type === 'BraceExpansion' && /^\{[\w./*-]*(,[\w./*-]*)+\}$/.test(part.text)) {
      const alternatives = part.text.slice(1, -1).split(',');
      isGlob ||= part.text.includes('*');
      if (words.length * alternatives.length > MOST_ALTERNATIVES) giveUp(part);
      else append(alternatives, true);
    } else giveUp(part);
  }
  function giveUp(part: WordPart): void {
    known = false;
    append([part.text]);
  }

  if (written.parts) written.parts.forEach(add);
  else append([written.value]);

  const tilde = written.text.match(/^~[\w+-]*(?=\/|$)/)?.[0];
  // Bash cuts a word short at a zero byte.
  if ((tilde && tilde !== '~') || words[0]?.value.includes('\0')) known = false;
  const expand = (text: string) => (tilde === '~' ? variables('HOME').value + text.slice(1) : text);
  return words
    .filter(({ value }) => value !== '' || words.length === 1)
    .map(({ value, pattern }) => ({
      value: expand(value),
      known,
      glob: isGlob ? expand(pattern) : undefined,
      text: known && !written.text.includes('$') ? value : written.text,
    }));
}

/** Whether the shell might turn the word into an option that the text does not show. */
export function mayHideOption(word: Word, folder: Word): boolean {
  if (!word.known) return true;
  return /^[-*?[]/.test(word.glob ?? '') && (!folder.known || namesIn(folder.value).some((name) => name[0] === '-'));
}

/** The absolute paths that a word names. Undefined when a glob matches too many to look at. */
export function pathsOf(word: Word, folder: string): string[] | undefined {
  if (word.glob === undefined) return [under(folder, word.value)];
  let paths = [word.glob.startsWith('/') ? '' : folder];
  for (const segment of word.glob.split('/').filter(Boolean)) {
    if (/(?<!\\)[*?[]/.test(segment)) {
      const matches = nameMatcher(segment, false);
      paths = paths.flatMap((path) =>
        namesIn(`${path}/`)
          .filter((name) => matches(name))
          .map((name) => `${path}/${name}`),
      );
    } else paths = paths.map((path) => `${path}/${segment.replace(/\\(.)/g, '$1')}`);
    if (paths.length > MOST_MATCHES) return undefined;
    if (paths.length === 0) break;
  }
  return paths;
}

/** Matches one file name as the shell does. A glob that could take long to match is taken to match every name. */
export function nameMatcher(glob: string, dot: boolean): (name: string) => boolean {
  if (glob === '' || glob.length > 255 || glob.split('*').length > MOST_STARS + 1) return () => true;
  return picomatch(glob.replace(/[(){}|+@"]/g, '\\$&').replaceAll('[!', '[^'), { dot, nonegate: true });
}
