import { subjectOf, text, type UserMessage } from '../core/message.ts';
import { oneLine, plural } from '../core/text.ts';
import type { ToolContext, ToolResult } from '../core/tool.ts';
import type { SubagentView } from '../core/view.ts';
import { callsOf, lastReplyOf } from '../store/selectors.ts';
import type { State } from '../store/state.ts';
import { createStore } from '../store/store.ts';
import { runTurn } from './loop.ts';
import { type Parts, startTurn } from './turn.ts';

const OUTCOMES = { done: 'ok', failed: 'error', stopped: 'error', interrupted: 'interrupted' } as const;

/** Runs one turn of a child conversation inside a call. The child works with `parts`, but in a store of its own. */
export async function runSubagent(parts: Parts, prompt: string, context: ToolContext): Promise<ToolResult> {
  const parent = parts.store;
  const store = createStore(parent.getState().status);
  store.onEvent((event) => {
    if (event.type === 'entry' && event.entry.type === 'spend') parent.append({ ...event.entry, context: undefined });
    context.show(viewOf(store.getState()));
  });
  const shareJobs = ({ jobs }: State) => jobs !== store.getState().jobs && store.dispatch({ type: 'jobs', jobs });
  const stopSharing = parent.subscribe(shareJobs);

  const messages: UserMessage[] = [{ role: 'user', typed: prompt, content: [text(prompt)] }];
  const inbox = { take: async () => messages.splice(0), isEmpty: () => true };
  const result = await runTurn(startTurn({ ...parts, store }, context.signal), inbox);
  stopSharing();

  const view = { ...viewOf(store.getState()), current: undefined, text: result.text };
  return { content: result.text, outcome: OUTCOMES[result.status], view };
}

function viewOf({ history, running, reply }: State): SubagentView {
  const calls = callsOf(history).map(({ id, name, input, result }) => ({
    name,
    subject: oneLine(subjectOf(input), 200),
    status: result?.outcome ?? (running[id] ? ('running' as const) : ('pending' as const)),
  }));
  return {
    kind: 'subagent',
    summary: plural(calls.length, 'call'),
    calls,
    current: Object.values(running).at(-1)?.view,
    text: reply.findLast((part) => part.type === 'text')?.text ?? lastReplyOf(history),
  };
}
