import { subjectOf } from '../../src/core/message.ts';
import { plural } from '../../src/core/text.ts';
import type { SubagentView, View } from '../../src/core/view.ts';
import { plainRows } from '../text/plain.ts';
import { unstyled } from '../text/styles.ts';
import { theme } from '../text/theme.ts';
import { viewRows } from '../text/view.ts';
import { fit, hang, pad, width } from '../text/wrap.ts';
import { rowCache } from './cache.ts';
import { duration, label, MARKS, type ShownCall, showsEnd, terminalIn, titleOf } from './calls.ts';

const INDENT = '  ';
/** A call that is quicker than this shows no time. */
const NOTABLE_MS = 100;
const SUBAGENT_COMMAND_ROWS = 6;

function progressOf({ job, view, startedAt = 0 }: ShownCall, now: number): string {
  const live = terminalIn(view)?.live;
  if (live?.waitingFor) return theme.warning(`waits for ${live.waitingFor === 'input' ? 'input' : 'a password'}`);
  if (job) return theme.accent(`job ${job.id}`);
  const { usedMs, since = now } = live?.clock ?? { usedMs: 0, since: startedAt };
  const time = duration(usedMs + Math.max(0, now - since));
  return theme.muted(live?.timeoutSeconds ? `${time} of ${live.timeoutSeconds}` : time);
}

function outcomeOf({ job, view, status, ms = 0 }: ShownCall): string {
  const summary = view?.summary ?? (status === 'refused' || status === 'interrupted' ? status : '');
  const time = ms < NOTABLE_MS ? '' : ms < 10_000 ? `${(ms / 1000).toFixed(1)} s` : duration(ms);
  return theme.muted([job && `job ${job.id}`, label(summary), time].filter(Boolean).join(' · '));
}

/** The call's state and title, and at the right its time or result. */
export function titleRow(call: ShownCall, columns: number, now: number, picked = false): string {
  const note = fit(call.status === 'running' ? progressOf(call, now) : outcomeOf(call), Math.floor(columns * 0.6));
  const room = columns - 2 - width(note);
  const title = fit(titleOf(call), note ? room - 2 : room);
  return `${MARKS[call.status]} ${pad(theme.strong(picked ? theme.selected(title) : title), room)}${note}`;
}

function subagentRows({ calls, current, text }: SubagentView, columns: number): string[] {
  const titles = calls.map(({ name, subject, status }) =>
    fit(`${MARKS[status]} ${label(`${name} ${subject}`)}`, columns),
  );
  const latest = current ? rowsOfView(current, columns - INDENT.length, { last: SUBAGENT_COMMAND_ROWS }) : [];
  const words = text && !current ? viewRows({ kind: 'text', text, markdown: true }, columns) : [];
  return [...titles, ...hang(latest, INDENT), ...words];
}

export function rowsOfView(view: View, columns: number, options: { last?: number; reveal?: true } = {}): string[] {
  if (view.kind === 'terminal') {
    const lines = view.lines.slice(0, view.lines.findLastIndex((line) => unstyled(line).trim()) + 1);
    return viewRows({ ...view, lines }, columns, options);
  }
  if (view.kind !== 'subagent') return viewRows(view, columns, options);
  return subagentRows(view, columns).slice(options.last ? -options.last : 0);
}

const cachedBody = rowCache();

/** At most `limit` rows of what the call shows. */
export function bodyRows(call: ShownCall, columns: number, limit: number): string[] {
  const { view, status } = call;
  if (!view || limit < 1) return [];
  return cachedBody(view, `${columns} ${limit}`, () => {
    const inner = columns - INDENT.length;
    const note = (text: string) => theme.muted(fit(text, inner));
    if (showsEnd(call) && Number.isFinite(limit)) {
      const rows = rowsOfView(view, inner, { last: limit + 1 });
      const kept = rows.length > limit && limit > 2 ? [note('…'), ...rows.slice(2)] : rows.slice(-limit);
      return hang(status === 'streaming' ? kept.map((row) => theme.muted(row)) : kept, INDENT);
    }
    const rows = rowsOfView(view, inner);
    if (rows.length > limit)
      rows.splice(limit - 1, rows.length, note(`… ${plural(rows.length - limit + 1, 'more line')}`));
    const file = view.kind === 'terminal' && view.outputFile;
    const source = file ? plainRows(`… all of the output is in ${file}`, inner).map((row) => theme.muted(row)) : [];
    return hang([...source, ...rows], INDENT);
  });
}

const cachedInput = rowCache();

/** What the title row cannot show of the call's arguments. */
export function inputRows(call: ShownCall, columns: number): string[] {
  return cachedInput(call.input, `${columns} ${call.view?.kind}`, () => {
    const subject = subjectOf(call.input);
    const isCut = subject.includes('\n') || width(titleOf(call)) > columns / 2;
    // A diff or a plan already shows the other arguments, and better.
    const others = call.view?.kind === 'diff' || call.view?.kind === 'plan' ? [] : Object.entries(call.input);
    const lines = others
      .filter(([, value]) => String(value) !== subject)
      .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
    const rows = [...(isCut ? [subject] : []), ...lines].flatMap((line) => plainRows(line, columns - INDENT.length));
    return rows.map((row) => INDENT + theme.muted(row));
  });
}
