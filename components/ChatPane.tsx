import { Pane, type PaneProps } from './Pane.tsx';
import { label } from './panes/calls.ts';
import { chatBlocks } from './panes/chat.ts';
import { planRows } from './panes/plan.ts';
import { viewportOf } from './panes/scroll.ts';
import type { Size } from './terminal/display.ts';
import { theme } from './text/theme.ts';
import { fit } from './text/wrap.ts';

const FIRST_KEYS = [
  ['Enter ', 'sends, also mid-turn'],
  ['Ctrl+C', 'stops everything'],
  ['Ctrl+T', 'types into a command'],
] as const;

function welcomeRows(cwd: string, { columns, rows }: Size): string[] {
  const { HOME } = process.env;
  const folder = HOME && `${cwd}/`.startsWith(`${HOME}/`) ? `~${cwd.slice(HOME.length)}` : cwd;
  const heading = [theme.strong('coding-agent'), theme.muted(label(folder))];
  const keys = FIRST_KEYS.map(([key, meaning]) => `${theme.accent(key)}  ${meaning}`);
  const roomy = ['', ...heading, '', ...keys, '', theme.muted('/help has the rest')];
  const shown = [roomy, [...heading, ...keys], keys].find((each) => each.length <= rows) ?? [];
  return shown.map((row) => fit(row, columns));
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
