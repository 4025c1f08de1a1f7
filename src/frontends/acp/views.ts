import { resolve } from 'node:path';
import type { ToolCallContent } from '@agentclientprotocol/sdk';
import { printable } from '../../core/text.ts';
import type { FileDiff, Hunk, View } from '../../core/view.ts';

const TERMINAL_LINES = 200;

/** Keeps text as it is in Markdown, whatever backticks it holds. */
function fenced(text: string, language = ''): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return text && `${fence}${language}\n${text}\n${fence}`;
}

export function markdownOf(view: View): string {
  switch (view.kind) {
    case 'text':
      return view.markdown ? view.text : fenced(view.text);
    case 'terminal':
      return fenced(printable(view.lines.slice(-TERMINAL_LINES).join('\n')).trimEnd());
    case 'diff':
      return view.files.map(fileMarkdown).join('\n\n');
    case 'plan':
      return view.items.map(({ text, status }) => `- [${status === 'completed' ? 'x' : ' '}] ${text}`).join('\n');
    case 'subagent':
      return `${fenced(view.calls.map(({ name, subject }) => `${name} ${subject}`).join('\n'))}\n\n${view.text}`.trim();
  }
}

function fileMarkdown({ path, hunks, note }: FileDiff): string {
  const lines = hunks.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, ...hunk.lines]);
  return fenced([`--- ${path}`, ...lines, ...(note ? [note] : [])].join('\n'), 'diff');
}

export const textContent = (text: string | undefined): ToolCallContent[] =>
  text ? [{ type: 'content', content: { type: 'text', text } }] : [];

/** A view holds hunks and not whole files, so each hunk is a diff of its own. */
export function contentOf(view: View, cwd: string): ToolCallContent[] {
  if (view.kind !== 'diff') return textContent(markdownOf(view));
  return view.files.flatMap(({ path, hunks, note }) => [
    ...hunks.map((hunk): ToolCallContent => {
      const [oldText, newText] = [sideOf(hunk, '+'), sideOf(hunk, '-')];
      return { type: 'diff', path: resolve(cwd, path), oldText: oldText || null, newText };
    }),
    ...textContent(note),
  ]);
}

const sideOf = ({ lines }: Hunk, without: '+' | '-') =>
  lines.flatMap((line) => (line.startsWith(without) ? [] : `${line.slice(1)}\n`)).join('');
