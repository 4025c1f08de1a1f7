import { Box } from 'ink';
import { useLayoutEffect } from 'react';
import { useStore } from 'zustand';
import { ChatPane } from './ChatPane.tsx';
import { Caret, Composer, useComposerHeight } from './Composer.tsx';
import { Frame, Rows } from './Frame.tsx';
import { HeldTerminal } from './HeldTerminal.tsx';
import { shownCalls } from './panes/calls.ts';
import { StatusBar } from './StatusBar.tsx';
import { inputArea, placeholderOf } from './screen/input-area.ts';
import { FRAME_COLUMNS, FRAME_ROWS, layoutOf } from './screen/layout.ts';
import type { Screen } from './screen/state.ts';
import { ToolPane } from './ToolPane.tsx';
import type { Size } from './terminal/display.ts';
import { theme } from './text/theme.ts';

/** Keeps a border's place, and leaves nothing of it to be selected. */
const blank = (border: string) => ' '.repeat(border.length);

/** From the top: the panes, a dialog, the queued messages, the draft or what stands in for it, the status bar. */
export function App({ screen, size: { columns, rows } }: { screen: Screen; size: Size }) {
  const state = useStore(screen);
  const isHeld = state.held !== undefined;
  const dialog = isHeld ? undefined : state.dialogs[0];
  const input = inputArea(state, { columns, rows });
  const mostDraftRows = Math.max(1, Math.floor(rows / (dialog ? 6 : 2)));
  const draftRows = useComposerHeight(state.composer, columns, mostDraftRows);
  const inputTop = rows - 1 - input.rows.length - (input.hasDraft ? draftRows : 0);

  const panelColumns = columns - FRAME_COLUMNS;
  const panel = dialog?.draw({ columns: panelColumns, rows: Math.max(1, inputTop - FRAME_ROWS) });
  const panelTop = inputTop - (panel ? panel.rows.length + FRAME_ROWS : 0);
  const isQuestion = dialog?.questionId !== undefined;
  const isDeaf = dialog?.awaitsLetter?.() && state.typing;

  const hasCalls = shownCalls(state.conversation).count > 0;
  const layout = layoutOf({ columns, rows: panelTop }, { focus: state.focus, solo: state.solo, isHeld, hasCalls });
  useLayoutEffect(() => {
    screen.layout = layout;
  });

  const Tools = isHeld ? HeldTerminal : ToolPane;
  return (
    <Box flexDirection="column" width={columns} height={rows}>
      <Box
        flexDirection={layout.chat?.y === layout.tools?.y ? 'row' : 'column'}
        height={Math.max(0, panelTop)}
        flexShrink={0}
      >
        {layout.chat && <ChatPane state={state} area={layout.chat} />}
        {layout.tools && <Tools state={state} area={layout.tools} />}
      </Box>
      {panel && (
        <Frame
          size={{ columns: panelColumns, rows: panel.rows.length }}
          rows={panel.rows}
          title={theme.strong(panel.title)}
          footer={isDeaf ? theme.warning('stop typing to answer') : theme.muted(panel.footer)}
          tint={state.solo ? blank : isQuestion ? theme.warning : theme.accent}
        />
      )}
      {panel?.caret && <Caret x={FRAME_COLUMNS / 2 + panel.caret.column} y={panelTop + 1 + panel.caret.row} />}
      <Rows rows={input.rows} />
      {input.caret !== undefined && <Caret x={input.caret} y={rows - 2} />}
      {input.hasDraft && (
        <Composer
          composer={state.composer}
          width={columns}
          maxRows={mostDraftRows}
          top={inputTop + input.rows.length}
          placeholder={placeholderOf(state)}
          focused={!dialog || state.typing}
        />
      )}
      <StatusBar state={state} columns={columns} />
    </Box>
  );
}
