import { Box, Text, useCursor } from 'ink';
import { memo, useEffect, useLayoutEffect, useMemo, useRef } from 'react';
import { useStore } from 'zustand';
import { oncePer } from '../src/core/once.ts';
import type { ComposerModel, ComposerState } from './editor/composer.ts';
import { composerRows, draftWidth } from './editor/rows.ts';

interface Props {
  composer: ComposerModel;
  width: number;
  /** For the menu and the draft together. */
  maxRows: number;
  /** The screen row that it starts on. */
  top: number;
  placeholder: string;
  focused: boolean;
}

/** The rows that the input box takes. Its parent learns of a change in the same frame, and of no other key. */
export const useComposerHeight = (composer: ComposerModel, width: number, maxRows: number): number =>
  useStore(
    composer.store,
    useMemo(
      () => oncePer((state: ComposerState) => composerRows(state, { width, maxRows }).rows.length),
      [width, maxRows],
    ),
  );

export const Composer = memo(({ composer, width, maxRows, top, placeholder, focused }: Props) => {
  const state = useStore(composer.store);
  const lastScroll = useRef(0);
  const { rows, caret, scroll } = composerRows(state, { width, maxRows, placeholder, scroll: lastScroll.current });
  useLayoutEffect(() => {
    lastScroll.current = scroll;
    composer.setWidth(draftWidth(width));
  });
  useEffect(() => void composer.loadHistory(), [composer]);

  return (
    <Box flexDirection="column" flexShrink={0} width={width}>
      {rows.map((row, index) => (
        <Text key={index}>{row}</Text>
      ))}
      {focused && <Caret x={caret.column} y={top + caret.row} />}
    </Box>
  );
});

/** Puts the terminal's own cursor on a cell, which is where an input method draws. Mount one at a time. */
export function Caret({ x, y }: { x: number; y: number }) {
  useCursor().setCursorPosition({ x, y });
  return null;
}
