import { randomUUID } from 'node:crypto';
import { note, textOf } from '../core/message.ts';
import type { Tool } from '../core/tool.ts';
import type { View } from '../core/view.ts';
import { failure, resultMaker } from './result.ts';
import { addMessage, masked, setActivity, type Turn } from './turn.ts';

/** Runs a command that the user typed after `!`. It needs no permission, and the model hears the result. */
export async function runUserCommand(turn: Turn, bash: Tool<{ command: string }>, command: string): Promise<void> {
  const { store, signal } = turn;
  const id = `user_${randomUUID()}`;
  const at = Date.now();
  setActivity(turn, 'running');
  store.dispatch({ type: 'call-started', id, at, command });
  const show = (view: View) => store.dispatch({ type: 'call-view', id, view });
  const returned = await bash.run({ command }, { callId: id, signal, sandboxed: false, show }).catch(failure);

  const { content, outcome, view, ms } = resultMaker(turn, 1)(id, returned, Date.now() - at);
  const told = note(`The user ran a command.\n$ ${command}\n${textOf(content)}`);
  addMessage(turn, { ...told, ran: { id, command, outcome, view, ms } });
  const call = { type: 'call', id, name: bash.name, input: { command } } as const;
  turn.audit(masked(turn, call), { allowed: true, by: 'user', sandboxed: false }, outcome);
}
