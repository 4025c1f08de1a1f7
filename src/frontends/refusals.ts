import type { Agent } from '../agent/handle.ts';
import { type ResultMessage, subjectOf, textOf } from '../core/message.ts';
import type { Question } from '../core/question.ts';
import { callsOf } from '../store/selectors.ts';

const NOBODY = 'this needs approval, and nobody is there to ask. Do what you can without it, and say what is left.';

interface Refusal {
  what: string;
  reason: string;
  /** What would allow it. */
  flag?: string;
}

/** Answers every question with no. Gives a way to list what was refused so, or by a rule or a hook: each call once. */
export function refuseQuestions({ store, answer }: Agent, tellUser: (line: string) => void): () => Refusal[] {
  const refused = new Map<string, Refusal>();
  const list = (key: string, refusal: Refusal) => refused.has(key) || refused.set(key, refusal);

  function refuse(id: number, { kind, title, detail, flag, callId, view }: Question): void {
    if (kind === 'permission') {
      const what = view?.kind === 'text' ? `${title} ${view.text}` : title;
      list(callId ?? what, { what, reason: detail ?? 'It needs approval.', flag });
      tellUser(`Refused, with nobody to ask: ${what}${flag ? `\n  To allow it: ${flag}` : ''}`);
    } else if (flag) tellUser(`To go further, raise ${flag}.`);
    const reason = kind === 'permission' ? NOBODY : undefined;
    // Other listeners have yet to hear the question.
    queueMicrotask(() => answer(id, { key: 'n', by: 'headless mode', reason }));
  }

  function look({ callId, outcome, content, view }: ResultMessage): void {
    for (const { id = callId, name, subject, status } of view.kind === 'subagent' ? view.calls : []) {
      if (status === 'refused') list(id, { what: `${name} ${subject}`, reason: 'Refused in a subagent.' });
    }
    const call = outcome === 'refused' && callsOf(store.getState().history).findLast(({ id }) => id === callId);
    if (call) list(callId, { what: `${call.name} ${subjectOf(call.input)}`, reason: textOf(content) });
  }

  store.onEvent((event) => {
    if (event.type === 'asked') refuse(event.id, event.question);
    if (event.type === 'entry' && event.entry.type === 'message' && event.entry.message.role === 'result') {
      look(event.entry.message);
    }
  });
  return () => [...refused.values()];
}
