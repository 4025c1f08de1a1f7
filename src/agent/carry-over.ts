import type { Entry } from '../core/entry.ts';
import { type Message, textOf } from '../core/message.ts';
import { messagesOf, planOf } from '../store/selectors.ts';
import type { State } from '../store/state.ts';
import { clipTokens, tokensInText } from './tokens.ts';

/** The most of the room that each part may take. */
const SHARES = { words: 0.15, plan: 0.03, files: 0.03, jobs: 0.02, skills: 0.12 };

/** The summary, with what no summary can be trusted to keep. */
export function carryOver({ history, jobs }: State, summary: string, room: number): string {
  const messages = messagesOf(history);
  const plan = planOf(history).map((item) => `- [${item.status}] ${item.text}`);
  const running = jobs.filter((job) => job.endedAt === undefined).map((job) => `job ${job.id}: ${job.command}`);
  const list = (items: string[], share: number) => clipTokens([...new Set(items)].join('\n'), room * share);
  const sections = {
    "The user's own words, oldest first": quoteWords(messages.flatMap(wordsOf), room * SHARES.words),
    Summary: summary,
    Plan: list(plan, SHARES.plan),
    'Files changed': list(history.flatMap(filesChangedBy), SHARES.files),
    'Jobs still running': list(running, SHARES.jobs),
    'Loaded skills': list(messages.flatMap(skillIn), SHARES.skills),
  };
  return [
    'The conversation so far was compacted. Carry on from where it ends.',
    ...Object.entries(sections).flatMap(([title, body]) => (body ? `## ${title}\n${body}` : [])),
  ].join('\n\n');
}

/** A slash command counts as the prompt that it stands for. Attached files are left out. */
function wordsOf(message: Message): string[] {
  if (message.role !== 'user' || !message.typed) return [];
  return [textOf(message.content.slice(0, 1)) || message.typed];
}

const skillIn = (message: Message) => (message.role === 'result' && message.keep ? [textOf(message.content)] : []);

function filesChangedBy(entry: Entry): string[] {
  if (entry.type !== 'checkpoint' || entry.undo) return [];
  return entry.changes.flatMap(({ path, before, after }) => ([before.kind, after.kind].includes('file') ? path : []));
}

/** The first message, then as many of the newest as fit. */
function quoteWords([first, ...later]: string[], budget: number): string {
  if (first === undefined) return '';
  const quote = (words: string, tokens: number) => `<user>\n${clipTokens(words, tokens)}\n</user>`;
  let left = budget - Math.min(tokensInText(first), budget / 2);
  const newest: string[] = [];
  for (const words of later.toReversed()) {
    if (newest.length > 0 && tokensInText(words) > left) break;
    const quoted = quote(words, left);
    newest.unshift(quoted);
    left -= tokensInText(quoted);
  }
  return [quote(first, budget / 2 + Math.max(0, left)), ...newest].join('\n');
}
