import { Box } from 'ink';
import { Frame, Rows } from './Frame.tsx';
import type { Area, PaneName } from './screen/layout.ts';
import { patternOf } from './screen/search.ts';
import type { ScreenState } from './screen/state.ts';
import { cutter, Pen, unstyled } from './text/styles.ts';
import { theme } from './text/theme.ts';

export interface PaneProps {
  state: ScreenState;
  area: Area;
}

const TITLES: Record<PaneName, string> = { chat: 'Chat', tools: 'Tools' };

function highlighted(row: string, query: string): string {
  const text = unstyled(row);
  const cut = cutter(row, new Pen());
  let result = '';
  let end = 0;
  for (const { 0: hit, index } of text.matchAll(patternOf(query))) {
    result += cut(end, index) + theme.selected(theme.warning(hit));
    end = index + hit.length;
  }
  return result + cut(end, text.length);
}

export function Pane({
  state,
  area,
  name,
  rows,
  footer,
}: PaneProps & { name: PaneName; rows: string[]; footer: string }) {
  const query = state.search?.query.text;
  const shown = query ? rows.map((row) => highlighted(row, query)) : rows;
  if (state.solo) {
    return (
      <Box flexDirection="column" width={area.columns} height={area.rows}>
        <Rows rows={shown} />
      </Box>
    );
  }
  const isFocused = state.focus === name;
  const title = (isFocused ? theme.strong : theme.muted)(TITLES[name]);
  // The chat has the focus nearly always, so only a move away from it is marked in colour.
  const tint = isFocused && name === 'tools' ? theme.accent : undefined;
  return <Frame size={area} rows={shown} title={title} footer={footer} tint={tint} />;
}
