import { Chalk } from 'chalk';

export type Style = (text: string) => string;

export const hasColour = !process.env.NO_COLOR;

const attribute = new Chalk({ level: 1 });
const colour = new Chalk({ level: hasColour ? 1 : 0 });

/**
 * Only the terminal's own palette, with no black, white or background colour, so that
 * every style reads on a dark and on a light background. NO_COLOR leaves the attributes.
 */
export const theme = {
  strong: attribute.bold,
  emphasis: attribute.italic,
  muted: attribute.dim,
  struck: attribute.strikethrough,
  link: attribute.underline,
  /** The chosen item, a search hit, a changed word. */
  selected: attribute.inverse,
  accent: colour.cyan,
  success: colour.green,
  warning: colour.yellow,
  error: colour.red,
  code: colour.cyan,
  keyword: colour.magenta,
  string: colour.green,
  literal: colour.yellow,
  name: colour.blue,
} satisfies Record<string, Style>;
