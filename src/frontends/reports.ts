import type { Event } from '../core/event.ts';
import { subjectOf, textOf } from '../core/message.ts';
import { oneLine } from '../core/text.ts';
import type { Outcome } from '../core/view.ts';

/** What a headless run tells as it goes. These are the lines of `--json`, so their shape is a promise. */
export type Report =
  | { type: 'text' | 'thinking'; text: string; final: boolean }
  | { type: 'call'; id: string; name: string; input: Record<string, unknown> }
  | { type: 'call_result'; id: string; outcome: Outcome; text: string; ms: number }
  | { type: 'retry'; attempt: number; waitMs: number; text: string }
  | { type: 'compaction' }
  | { type: 'notice'; level: string; text: string };

export function reportsOf(event: Event): Report[] {
  if (event.type === 'activity' && event.activity.kind === 'retrying') {
    const { attempt, until, cause } = event.activity;
    return [{ type: 'retry', attempt, waitMs: Math.max(0, Math.round(until - Date.now())), text: cause }];
  }
  if (event.type !== 'entry') return [];
  const { entry } = event;
  if (entry.type === 'notice') return [entry];
  if (entry.type === 'compaction') return [{ type: 'compaction' }];
  if (entry.type !== 'message' || entry.message.role === 'user') return [];
  const { message } = entry;
  if (message.role === 'result') {
    const { callId: id, outcome, content, ms } = message;
    return [{ type: 'call_result', id, outcome, text: textOf(content), ms }];
  }
  const final = !message.parts.some((part) => part.type === 'call');
  return message.parts.flatMap((part): Report[] => {
    if (part.type === 'call') return [{ type: 'call', id: part.id, name: part.name, input: part.input }];
    return part.type !== 'opaque' && part.text.trim() ? [{ type: part.type, text: part.text, final }] : [];
  });
}

/** The report as progress for a person, where it is worth a line. */
export function progressOf(report: Report): string | undefined {
  switch (report.type) {
    case 'text':
      return report.final ? undefined : report.text.trim();
    case 'call':
      return `● ${report.name} ${oneLine(subjectOf(report.input), 160)}`;
    case 'call_result':
      return report.outcome === 'ok' ? undefined : `  ✗ ${oneLine(report.text.trim().split('\n').at(-1) ?? '', 300)}`;
    case 'retry':
      return `${report.text} Trying again in ${Math.ceil(report.waitMs / 1000)} s.`;
    case 'compaction':
      return 'Compacted the conversation.';
    case 'notice':
      return report.text;
    case 'thinking':
      return undefined;
  }
}
