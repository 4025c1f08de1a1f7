import { Pane, type PaneProps } from './Pane.tsx';
import { label } from './panes/calls.ts';
import { viewportOf } from './panes/scroll.ts';
import { toolBlocks } from './panes/tools.ts';
import type { ScreenState } from './screen/state.ts';
import { theme } from './text/theme.ts';
import { fit } from './text/wrap.ts';

function footerOf({ focus, conversation }: ScreenState, atEnd: boolean): string {
  if (focus === 'tools') return theme.accent(`${atEnd ? '↑↓ pick a call' : '↓ more · ↑↓ pick'} · Esc returns`);
  if (!atEnd) return theme.accent('↓ more · Esc returns');
  const jobs = conversation.jobs.filter((job) => job.endedAt === undefined);
  return jobs
    .map(({ id, command }) => `${theme.accent(`job ${id}`)} ${theme.muted(fit(label(command), 24))}`)
    .join('  ');
}

export function ToolPane({ state, area }: PaneProps) {
  const blocks = toolBlocks(state, area);
  const viewport = viewportOf(blocks, state.tops.tools, area.rows);
  // Output whose title has scrolled away keeps that title above it.
  const rows = viewport.rows.map(({ block, text }, index) =>
    index === 0 && !state.solo && area.rows > 1 ? (blocks.rows(block)[0] ?? text) : text,
  );
  if (blocks.count === 0) rows.push(theme.muted(fit('Commands and edits will show here.', area.columns)));
  return <Pane state={state} area={area} name="tools" rows={rows} footer={footerOf(state, viewport.atEnd)} />;
}
