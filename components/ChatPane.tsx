import { Pane, type PaneProps } from './Pane.tsx';
import { label } from './panes/calls.ts';
import { chatBlocks } from './panes/chat.ts';
import { planRows } from './panes/plan.ts';
import { viewportOf } from './panes/scroll.ts';
import type { Size } from './terminal/display.ts';
import { theme } from './text/theme.ts';
import { fit } from './text/wrap.ts';

const FIRST_KEYS = [
  ['Enter ', 'sends', ', and steers a running turn'],
  ['Ctrl+C', 'stops the turn', ' and all that it started'],
  ['Ctrl+T', 'types into a command', ' while it runs'],
] as const;
const ROOMY_COLUMNS = 46;

/** As much of a greeting as fits, in the middle of the pane. */
function welcomeRows(cwd: string, { columns, rows }: Size): string[] {
  const { HOME } = process.env;
  const folder = HOME && `${cwd}/`.startsWith(`${HOME}/`) ? `~${cwd.slice(HOME.length)}` : cwd;
  const heading = [theme.strong('coding-agent'), theme.muted(label(folder))];
  const keys = FIRST_KEYS.map(
    ([key, what, more]) => `${theme.accent(key)}  ${what}${columns < ROOMY_COLUMNS ? '' : more}`,
  );
  const whole = [...heading, '', ...keys, '', theme.muted('/help has the rest')];
  const shown = [whole, [...heading, ...keys], keys].find((each) => each.length <= rows) ?? [];
  const margin = ' '.repeat(Math.max(0, (columns - ROOMY_COLUMNS) >> 1));
  const above = Array<string>(Math.floor((rows - shown.length) * 0.4)).fill('');
  return [...above, ...shown.map((row) => fit(margin + row, columns))];
}

export function ChatPane({ state, area }: PaneProps) {
  const plan = planRows(state, area);
  const height = area.rows - plan.length;
  const viewport = viewportOf(chatBlocks(state, area.columns), state.tops.chat, height);
  const isEmpty = viewport.rows.length === 0;
  const chat = isEmpty ? welcomeRows(state.conversation.status.cwd, area) : viewport.rows.map((row) => row.text);
  const rows = plan.length > 0 ? [...chat, ...Array<string>(height - chat.length).fill(''), ...plan] : chat;
  const footer = viewport.atEnd ? '' : theme.accent('↓ more · Esc returns');
  return <Pane state={state} area={area} name="chat" rows={rows} footer={footer} />;
}
