import { Box, Text } from 'ink';
import { memo } from 'react';
import { shallow } from 'zustand/shallow';
import { FRAME_COLUMNS, FRAME_ROWS } from './screen/layout.ts';
import type { Size } from './terminal/display.ts';
import { type Style, theme } from './text/theme.ts';
import { fit, pad, width } from './text/wrap.ts';

/** An empty Text would take no row. */
const Block = memo(({ text }: { text: string }) => <Text wrap="truncate">{text || ' '}</Text>);

/** Rows that are already wrapped and styled. As one text, they cost React and the layout the same however many scroll. */
export function Rows({ rows }: { rows: readonly string[] }) {
  return rows.length > 0 && <Block text={rows.join('\n')} />;
}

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

const isSame = (a: FrameProps, b: FrameProps) =>
  shallow({ ...a, size: 0, rows: 0 }, { ...b, size: 0, rows: 0 }) && shallow(a.size, b.size) && shallow(a.rows, b.rows);

/** A border with words in it, around rows that fit. */
export const Frame = memo(({ size, rows, title, footer = '', tint = theme.muted }: FrameProps) => {
  const side = tint('│');
  const inside = Array.from(
    { length: size.rows },
    (_, index) => `${side} ${pad(rows[index] ?? '', size.columns)} ${side}`,
  );
  return (
    <Box flexDirection="column" flexShrink={0} width={size.columns + FRAME_COLUMNS} height={size.rows + FRAME_ROWS}>
      <Rows
        rows={[
          edge('╭╮', title, size.columns, tint, 'left'),
          ...inside,
          edge('╰╯', footer, size.columns, tint, 'right'),
        ]}
      />
    </Box>
  );
}, isSame);
