import type { MarkedToken, Token } from 'marked';
import { printable } from '../../src/core/text.ts';
import { decoded } from './entities.ts';
import { lazy } from './lazy.ts';
import { unstyled } from './styles.ts';
import { theme } from './theme.ts';

const parser = lazy(() => import('marked'));

/** Call it while a reply is awaited, so that the reply's first marks are never drawn bare. */
export const preloadMarkdown = (): void => void parser();

/** Matching up emphasis takes quadratic time, and no prose has this many marks in one paragraph. */
const MOST_MARKS = 200;

/** One line of printable Markdown with its emphasis, code and links drawn. */
export function inline(source: string): string {
  if (!/[*`~[\\&]|\b_|<br|:\/\//.test(source)) return source;
  if ((source.match(/\*{1,3}|[~[<]|\b_|_\b/g)?.length ?? 0) > MOST_MARKS) return source;
  const tokens = parser()?.Lexer.lexInline(source);
  return tokens ? draw(tokens) : source;
}

const draw = (tokens: Token[]): string => (tokens as MarkedToken[]).map(drawToken).join('');

function drawToken(token: MarkedToken): string {
  switch (token.type) {
    case 'strong':
      // Here __init__ is a Python name far more often than it is bold.
      return /^__\w+__$/.test(token.raw) ? token.raw : theme.strong(draw(token.tokens));
    case 'em':
      return theme.emphasis(draw(token.tokens));
    case 'del':
      // A single tilde nearly always means "about" or the home folder.
      return token.raw.startsWith('~~') ? theme.struck(draw(token.tokens)) : `~${draw(token.tokens)}~`;
    case 'codespan':
      return theme.code(token.text);
    case 'link':
    case 'image':
      return link(draw(token.tokens), printable(token.href));
    case 'escape':
    case 'text':
      // A character reference such as &#27; can spell a control code.
      return printable(decoded(token.text));
    default:
      return /^<br ?\/?>$/.test(token.raw) ? '\n' : token.raw;
  }
}

/** The address is always shown: terminals make it clickable, and a label cannot disguise it. */
function link(label: string, address: string): string {
  const isAddress = ['', 'mailto:', 'http://'].some((scheme) => scheme + unstyled(label) === address);
  return theme.link(label) + (isAddress ? '' : theme.muted(` (${address})`));
}

/** The marks that would close whatever is still open at the end of a line. */
export function closersFor(source: string): string {
  const open: string[] = [];
  for (const { 0: mark, index } of source.matchAll(/\\.|`+|\*{1,3}|~~|\]\(|\)/g)) {
    const innermost = open.at(-1);
    if (mark === innermost) open.pop();
    else if (innermost?.startsWith('`') || innermost === ')') continue;
    else if (mark.startsWith('`')) open.push(mark);
    else if (mark === '](') open.push(')');
    else if (/^[*~]/.test(mark) && opensEmphasis(source, index, mark)) open.push(mark);
  }
  return open.reverse().join('');
}

const opensEmphasis = (source: string, index: number, mark: string) =>
  !/\w/.test(source.charAt(index - 1)) && /[^\s./]/.test(source.charAt(index + mark.length));

/** An unfinished line as it will most likely end, so that its marks never show and then vanish. */
export function completed(source: string): string {
  let end = source.length;
  while (end > 0 && '*`~\\ '.includes(source.charAt(end - 1))) end--;
  const text = source.slice(0, end);
  return text + closersFor(text);
}
