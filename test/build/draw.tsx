// Bundled with the patches by patches.test.ts, which also imports it as it is, on the stock libraries.
import { Box, renderToString, Text } from 'ink';

export { default as chalk } from 'chalk';
export { default as sliceAnsi } from 'slice-ansi';
export { default as stringWidth } from 'string-width';
export { default as wrapAnsi } from 'wrap-ansi';
export { default as lineUpdate } from '../../node_modules/ink/build/line-update.js';

export type Tree = { text: string; props: object } | { children: Tree[]; props: object };

const element = (tree: Tree, key?: number) =>
  'text' in tree ? (
    <Text key={key} {...tree.props}>
      {tree.text}
    </Text>
  ) : (
    <Box key={key} {...tree.props}>
      {tree.children.map(element)}
    </Box>
  );

export const draw = (tree: Tree, columns: number) => renderToString(element(tree), { columns });
