import { planOf } from '../../src/store/selectors.ts';
import type { ScreenState } from '../screen/state.ts';
import type { Size } from '../terminal/display.ts';
import { theme } from '../text/theme.ts';
import { viewRows } from '../text/view.ts';
import { fit } from '../text/wrap.ts';
import { label } from './calls.ts';

/** The unfinished checklist, at the foot of the chat. It takes a third of the pane at most, around the current item. */
export function planRows({ conversation, solo }: ScreenState, { columns, rows }: Size): string[] {
  const plan = planOf(conversation.history);
  const room = Math.floor(rows / 3) - 1;
  const done = plan.filter((item) => item.status === 'completed').length;
  if (solo || room < 1 || done === plan.length) return [];
  const current = Math.max(
    plan.findIndex((item) => item.status === 'in_progress'),
    plan.findIndex((item) => item.status !== 'completed'),
  );
  const start = Math.max(0, Math.min(room > 2 ? current - 1 : current, plan.length - room));
  const items = plan.slice(start, start + room).map((item) => ({ ...item, text: fit(label(item.text), columns - 2) }));
  const heading = fit(`To do · ${done} of ${plan.length} done ${'┄'.repeat(columns)}`, columns, '');
  return [...(items.length < room ? [''] : []), theme.muted(heading), ...viewRows({ kind: 'plan', items }, columns)];
}
