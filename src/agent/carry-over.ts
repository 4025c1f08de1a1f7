import { textOf } from '../core/message.ts';
import { clip } from '../core/text.ts';
import { messagesOf, planOf } from '../store/selectors.ts';
import type { State } from '../store/state.ts';
import { BYTES_PER_TOKEN } from './tokens.ts';

/** The summary, with what no summary can be trusted to keep. Those parts take about `tokens` between them. */
export function carryOver({ history, jobs }: State, summary: string, tokens: number): string {
  const budget = Math.floor(tokens * BYTES_PER_TOKEN);
  const messages = messagesOf(history);
  const typed = messages.flatMap((message) => (message.role === 'user' && message.typed ? [message.typed] : []));
  const changed = history
    .flatMap((entry) => (entry.type === 'checkpoint' && !entry.undo ? entry.changes : []))
    .flatMap(({ path, before, after }) => (before.kind === 'file' || after.kind === 'file' ? path : []));
  const loaded = messages.flatMap((message) =>
    message.role === 'result' && message.keep ? textOf(message.content) : [],
  );
  const running = jobs.filter((job) => job.endedAt === undefined);

  const section = (title: string, items: string[], limit: number) =>
    items.length > 0 ? [`## ${title}\n${clip([...new Set(items)].join('\n'), Math.floor(limit))}`] : [];
  return [
    'The conversation so far was compacted. Carry on from where it ends.',
    ...section("The user's own words, oldest first", chooseWords(typed, budget / 2), Infinity),
    ...section('Summary', [summary], Infinity),
    ...section(
      'Plan',
      planOf(history).map((item) => `- [${item.status}] ${item.text}`),
      budget / 4,
    ),
    ...section('Files changed', changed, budget / 4),
    ...section(
      'Jobs still running',
      running.map((job) => `job ${job.id}: ${job.command}`),
      budget / 4,
    ),
    ...section('Loaded skills', loaded, budget),
  ].join('\n\n');
}

/** The first message, then as many of the newest as fit. */
function chooseWords([first, ...later]: string[], budget: number): string[] {
  if (first === undefined) return [];
  const quote = (words: string, limit: number) => `<user>\n${clip(words, Math.floor(limit))}\n</user>`;
  const opening = quote(first, later.length > 0 ? budget / 2 : budget);
  const newest: string[] = [];
  let left = budget - opening.length;
  for (const words of later.toReversed()) {
    const quoted = quote(words, budget / 2);
    if (newest.length > 0 && quoted.length > left) break;
    newest.unshift(quoted);
    left -= quoted.length;
  }
  return [opening, ...newest];
}
