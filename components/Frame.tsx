import { Box, Text } from 'ink';
import { memo } from 'react';
import { FRAME_COLUMNS, FRAME_ROWS } from './screen/layout.ts';
import type { Size } from './terminal/display.ts';
import { type Style, theme } from './text/theme.ts';
import { fit, pad, width } from './text/wrap.ts';

/** An empty Text would take no row. */
const Row = memo(({ text }: { text: string }) => <Text wrap="truncate">{text || ' '}</Text>);

/** Rows that are already wrapped and styled. Ink lays out and measures only those that changed. */
export function Rows({ rows }: { rows: readonly string[] }) {
  return rows.map((text, index) => <Row key={index} text={text} />);
}

const FramedRow = memo(({ text, columns, side }: { text: string; columns: number; side: string }) => (
  <Text wrap="truncate">{`${side} ${pad(text, columns)} ${side}`}</Text>
));

interface FrameProps {
  /** Of the inside. */
  size: Size;
  rows: readonly string[];
  title: string;
  footer?: string;
  /** The colour of the border, which is otherwise dim. */
  tint?: Style;
}

function edge([left, right]: string, text: string, columns: number, style: Style, align: 'left' | 'right'): string {
  const words = text ? ` ${fit(text, columns)} ` : '';
  const line = '─'.repeat(Math.max(0, columns + 2 - width(words)));
  return align === 'left'
    ? style(left ?? '') + words + style(line + right)
    : style(left + line) + words + style(right ?? '');
}

/** A border with words in it, around rows that fit. */
export function Frame({ size, rows, title, footer = '', tint = theme.muted }: FrameProps) {
  return (
    <Box flexDirection="column" flexShrink={0} width={size.columns + FRAME_COLUMNS} height={size.rows + FRAME_ROWS}>
      <Row text={edge('╭╮', title, size.columns, tint, 'left')} />
      {Array.from({ length: size.rows }, (_, index) => (
        <FramedRow key={index} text={rows[index] ?? ''} columns={size.columns} side={tint('│')} />
      ))}
      <Row text={edge('╰╯', footer, size.columns, tint, 'right')} />
    </Box>
  );
}
