import type { ScreenState } from '../screen/state.ts';
import type { Size } from '../terminal/display.ts';
import { bodyRows, inputRows, titleRow } from './call-rows.ts';
import { type ShownCall, shownCalls } from './calls.ts';
import { type Blocks, blocksOf } from './scroll.ts';

/** How many rows an earlier call keeps under its title. */
const PREVIEW_ROWS = { diff: 12, terminal: 6, subagent: 5, text: 4, plan: 0 };
/** A pane of this height can spare a blank row between calls. */
const ROOMY_ROWS = 16;

/** One block for each call, in the order of `shownCalls`. */
export function toolBlocks(state: ScreenState, { columns, rows: height }: Size): Blocks {
  const { conversation, picked, opened, now } = state;
  const calls = shownCalls(conversation);
  const running = Object.keys(conversation.running).map((id) => calls.indexOf(id));
  // The running calls share what the titles from the first of them on leave free.
  const share = Math.max(1, Math.floor((height - (calls.count - Math.min(...running))) / running.length));

  function limitOf({ id, status, view, job }: ShownCall, isLast: boolean): number {
    const kind = view?.kind ?? 'text';
    if (id === picked) return status === 'running' ? height - 1 : Number.POSITIVE_INFINITY;
    if (status === 'running' && !job) return share;
    if (status === 'ok' && kind === 'text' && view?.summary) return 0;
    return isLast && kind !== 'plan' ? height - 1 : PREVIEW_ROWS[kind];
  }

  function layOut(index: number): string[] {
    const call = calls.at(index);
    if (!call) return [];
    const title = titleRow(call, columns, now, call.id === picked);
    const view = opened.get(call.id);
    const limit = view ? Number.POSITIVE_INFINITY : limitOf(call, index === calls.count - 1);
    const input = call.id === picked && !Number.isFinite(limit) ? inputRows(call, columns) : [];
    const body = bodyRows(view ? { ...call, view } : call, columns, limit);
    const hasGap = body.length > 0 && height >= ROOMY_ROWS && call.status !== 'running' && index < calls.count - 1;
    return [title].concat(input, body, hasGap ? [''] : []);
  }

  return blocksOf(calls.count, layOut);
}
