import { subjectOf, text } from '../core/message.ts';
import { oneLine, plural } from '../core/text.ts';
import type { ToolContext, ToolResult } from '../core/tool.ts';
import type { SubagentView } from '../core/view.ts';
import { callsOf, lastReplyOf } from '../store/selectors.ts';
import type { State } from '../store/state.ts';
import { createStore } from '../store/store.ts';
import { runLoop } from './loop.ts';
import { addMessage, type Inbox, type Parts, resultOf, startTurn } from './turn.ts';

const OUTCOMES = { done: 'ok', failed: 'error', stopped: 'error', interrupted: 'interrupted' } as const;

/** Runs one turn of a child conversation inside a call. The child works with `parts`, but in a store of its own. */
export async function runSubagent(parts: Parts, prompt: string, context: ToolContext): Promise<ToolResult> {
  const parent = parts.store;
  const store = createStore({ ...parent.getState().status, model: parts.provider().model });
  store.onEvent((event) => {
    const entry = event.type === 'entry' ? event.entry : undefined;
    if (entry?.type === 'spend') parent.append({ ...entry, context: undefined });
    if (entry?.type === 'notice') parent.notify(entry.level, `In a subagent: ${entry.text}`);
    if (event.type !== 'jobs') context.show(viewOf(store.getState()));
  });
  // The guard has to know which jobs are alive.
  store.dispatch({ type: 'jobs', jobs: parent.getState().jobs });
  const stopSharing = parent.onEvent((event) => event.type === 'jobs' && store.dispatch(event));

  const turn = startTurn({ ...parts, store }, context.signal);
  const inbox: Inbox = {
    hasMessage: () => false,
    async deliver() {
      if (turn.step === 1) addMessage(turn, { role: 'user', typed: prompt, content: [text(prompt)] });
    },
  };
  const result = await resultOf(turn, runLoop(turn, inbox));
  stopSharing();

  const view = { ...viewOf(store.getState()), current: undefined, text: result.text };
  return { content: result.text, outcome: OUTCOMES[result.status], view };
}

function viewOf({ history, running, reply }: State): SubagentView {
  const calls = callsOf(history).map(({ id, name, input, result }) => ({
    id,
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
