import type { ScreenState } from '../screen/state.ts';
import type { Size } from '../terminal/display.ts';
import { bodyRows, inputRows, titleRow } from './call-rows.ts';
import { type ShownCall, shownCalls } from './calls.ts';
import { type Blocks, blocksOf } from './scroll.ts';

/** How many rows an earlier call keeps under its title. */
const PREVIEW_ROWS = { diff: 12, terminal: 5, subagent: 5, text: 3, plan: 0 };

/** One block for each call, in the order of `shownCalls`. */
export function toolBlocks(state: ScreenState, { columns, rows: height }: Size): Blocks {
  const { conversation, picked, opened, now } = state;
  const calls = shownCalls(conversation);
  const running = Object.keys(conversation.running).length;

  function limitOf({ id, status, view, job }: ShownCall, isLast: boolean): number {
    const kind = view?.kind ?? 'text';
    if (id === picked) return status === 'running' ? height - 1 : Number.POSITIVE_INFINITY;
    if (status === 'running' && !job) return Math.max(1, Math.floor((height - pendingAfter(id)) / running) - 1);
    if (status === 'ok' && kind === 'text' && view?.summary) return 0;
    return isLast && kind !== 'plan' ? height - 1 : PREVIEW_ROWS[kind];
  }

  /** Calls that wait their turn must not push the running one out of view. */
  const pendingAfter = (id: string) => (running > 1 ? 0 : calls.count - 1 - calls.indexOf(id));

  function layOut(index: number): string[] {
    const call = calls.at(index);
    if (!call) return [];
    const title = titleRow(call, columns, now, call.id === picked);
    const view = opened.get(call.id);
    const limit = view ? Number.POSITIVE_INFINITY : limitOf(call, index === calls.count - 1);
    const input = call.id === picked && !Number.isFinite(limit) ? inputRows(call, columns) : [];
    return [title].concat(input, bodyRows(view ? { ...call, view } : call, columns, limit));
  }

  return blocksOf(calls.count, layOut);
}
