import type { LiveTerminal } from '../../src/core/view.ts';
import type { State } from '../../src/store/state.ts';
import { shownCalls, terminalIn } from '../panes/calls.ts';
import { hint, type Screen, type ScreenState } from './state.ts';

/** Those of the running calls, then those of the jobs, newest first. */
function liveTerminals({ running, jobs }: Pick<State, 'running' | 'jobs'>) {
  const views = [
    ...jobs.map((job) => [job.callId, job.view] as const),
    ...Object.entries(running).map(([id, call]) => [id, call.view] as const),
  ];
  return views.reverse().flatMap(([callId, view]) => {
    const terminal = terminalIn(view);
    return terminal ? [{ callId, ...terminal }] : [];
  });
}

/** What the running command waits for. A job holds nothing up, so it does not count. */
export const waitingFor = ({ running }: State): LiveTerminal['waitingFor'] =>
  liveTerminals({ running, jobs: [] }).find(({ live }) => live.waitingFor)?.live.waitingFor;

export const hasLiveTerminal = (state: State): boolean => liveTerminals(state).length > 0;

export function heldTerminal({ conversation, held }: ScreenState) {
  const terminal = liveTerminals(conversation).findLast(({ live }) => live.id === held);
  const calls = shownCalls(conversation);
  return terminal && { ...terminal, call: calls.at(calls.indexOf(terminal.callId)) };
}

/** Hands the keyboard to the picked call's terminal, else to one that waits, else to the newest. */
export function hold(screen: Screen): void {
  const { agent, picked } = screen.getState();
  const conversation = agent.store.getState();
  const terminals = liveTerminals(conversation);
  const isRunning = (callId: string) => callId in conversation.running;
  const terminal =
    terminals.find(({ live }) => live.waitingFor === 'password') ??
    terminals.find(({ callId }) => callId === picked) ??
    terminals.find(({ callId, live }) => isRunning(callId) || live.waitingFor) ??
    terminals[0];
  if (terminal) screen.setState({ conversation, held: terminal.live.id });
  else hint(screen, 'No command is running');
}

export function release(screen: Screen): void {
  const { agent, held } = screen.getState();
  if (held === undefined) return;
  screen.setState({ held: undefined, typing: false });
  agent.terminals.release(held);
}
