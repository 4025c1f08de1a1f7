import { randomUUID } from 'node:crypto';
import { entryFor } from '../core/entry.ts';
import { messageOf } from '../core/errors.ts';
import { note, textOf } from '../core/message.ts';
import type { Tool, ToolResult } from '../core/tool.ts';
import { toResult } from './result.ts';
import { masked, type Turn } from './turn.ts';

/** Runs a command that the user typed after `!`. It needs no permission, and the model hears the result. */
export async function runUserCommand(turn: Turn, bash: Tool<{ command: string }>, command: string): Promise<void> {
  const { store, signal } = turn;
  const id = `user_${randomUUID()}`;
  const at = Date.now();
  store.dispatch({ type: 'call-started', id, at, command });
  const returned = await bash
    .run(
      { command },
      {
        callId: id,
        signal,
        sandboxed: false,
        show: (view) => store.dispatch({ type: 'call-view', id, view }),
      },
    )
    .catch((error): ToolResult => ({ content: messageOf(error), outcome: 'error' }));
  const { content, outcome, view, ms } = toResult(turn, id, returned, Date.now() - at);
  const told = note(`The user ran a command.\n$ ${command}\n${textOf(content)}`);
  store.append(entryFor(masked(turn, { ...told, ran: { id, command, outcome, view, ms } })));
  const call = { type: 'call', id, name: bash.name, input: { command } } as const;
  turn.audit(masked(turn, call), { allowed: true, by: 'user', sandboxed: false }, outcome);
}
