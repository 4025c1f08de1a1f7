import type { Entry } from '../core/entry.ts';
import { type Message, textOf } from '../core/message.ts';
import { printable } from '../core/text.ts';
import { callsOf, messagesOf } from '../store/selectors.ts';

/** The conversation as a document: what was said, and each call with its result. */
export function toMarkdown(history: readonly Entry[]): string {
  const calls = new Map(callsOf(history).map((call) => [call.id, call]));

  function blocks(message: Message): string[] {
    if (message.role === 'assistant') return [textOf(message.parts)];
    if (message.role === 'result') {
      const call = calls.get(message.callId);
      const input = fenced(JSON.stringify(call?.input ?? {}, null, 2), 'json');
      return [`### ${call?.name ?? 'call'}: ${message.outcome}`, input, fenced(textOf(message.content))];
    }
    if (message.ran) return ['## You ran a command', fenced(textOf(message.content))];
    return message.typed === undefined ? [] : ['## You', message.typed, '## Agent'];
  }

  return printable(`${['# Conversation', ...messagesOf(history).flatMap(blocks)].filter(Boolean).join('\n\n')}\n`);
}

/** The fence is longer than any in the text, so that the text cannot end it. */
function fenced(text: string, language = ''): string {
  const fence = (text.match(/`{3,}/g) ?? []).reduce(
    (longest, run) => (run.length < longest.length ? longest : `${run}\``),
    '```',
  );
  return `${fence}${language}\n${text}\n${fence}`;
}
