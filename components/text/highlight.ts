import { decoded } from './entities.ts';
import { LANGUAGES } from './languages.ts';
import { lazy } from './lazy.ts';
import { type Style, theme } from './theme.ts';

/** Longer lines are data or minified code, and some grammars take quadratic time on them. */
const LONGEST_LINE = 400;
const MOST_CONTEXT_LINES = 4;

const SCOPES: Record<string, Style> = {
  comment: theme.muted,
  meta: theme.muted,
  keyword: theme.keyword,
  string: theme.string,
  regexp: theme.string,
  number: theme.literal,
  literal: theme.literal,
  symbol: theme.literal,
  title: theme.name,
  name: theme.name,
  section: theme.name,
  'selector-tag': theme.name,
  'selector-class': theme.name,
  attr: theme.code,
  attribute: theme.code,
  built_in: theme.code,
  type: theme.code,
  variable: theme.code,
  addition: theme.success,
  deletion: theme.error,
};

const grammars = new Map(
  Object.entries(LANGUAGES).flatMap(([key, load]) => {
    const names = key.split(' ');
    const language = names[0] ?? key;
    const grammar = lazy(async () => {
      const [{ default: hljs }, definition] = await Promise.all([import('highlight.js/lib/core'), load()]);
      hljs.registerLanguage(language, definition.default);
      return (code: string) => hljs.highlight(code, { language, ignoreIllegals: true }).value;
    });
    return names.map((name) => [name, grammar] as const);
  }),
);

/**
 * Colours one line of code, so that a block costs the same however it arrives. `context` is what the line before
 * returned: the few earlier lines that opened a comment, a string or the like which has not closed yet.
 */
export function highlight(line: string, language: string, context: string[]): { styled: string; context: string[] } {
  const toHtml = grammars.get(language.toLowerCase())?.();
  if (!toHtml || line.length > LONGEST_LINE || line === '') return { styled: line, context };

  const scopes: string[] = [];
  let styled = '';
  let lineNumber = 0;
  let openBefore = '';
  let openAfter = '';
  // What is still open at the newline after this line is what the next line needs.
  const html = toHtml([...context, line, ' '].join('\n'));
  for (const [token, scope] of html.matchAll(/<span class="(?:hljs-)?([\w-]*)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
    if (scope !== undefined) scopes.push(scope);
    else if (token === '</span>') scopes.pop();
    else if (token === '\n') {
      [openBefore, openAfter] = [openAfter, scopes.join()];
      lineNumber++;
    } else if (lineNumber === context.length) styled += paint(token, scopes);
  }

  if (openAfter === '') return { styled, context: [] };
  const opensMore = openAfter !== openBefore && context.length < MOST_CONTEXT_LINES;
  return { styled, context: opensMore ? [...context, line] : context };
}

function paint(html: string, scopes: string[]): string {
  const text = decoded(html);
  const style = SCOPES[scopes.findLast((scope) => scope in SCOPES || scope === 'subst') ?? ''];
  return style ? style(text) : text;
}
