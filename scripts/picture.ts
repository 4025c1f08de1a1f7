// Paints an emulated screen as a terminal would. It needs the fonts DejaVu Sans Mono and, for CJK, Noto Sans CJK.
import { writeFileSync } from 'node:fs';
import { Resvg } from '@resvg/resvg-js';
import type { Cell, Colour, Screen } from '../test/support/screen.ts';

const THEMES = {
  dark: {
    background: '#16181d',
    foreground: '#d7dae0',
    normal: ['#3b4048', '#e06c75', '#98c379', '#e5c07b', '#61afef', '#c678dd', '#56b6c2', '#abb2bf'],
    bright: ['#7f848e', '#ff7b86', '#b1e18b', '#f0d197', '#82c4ff', '#de98f2', '#6fd3e0', '#ffffff'],
  },
  light: {
    background: '#ffffff',
    foreground: '#24292f',
    normal: ['#24292f', '#cf222e', '#1a7f37', '#9a6700', '#0969da', '#8250df', '#1b7c83', '#bbbbbb'],
    bright: ['#6e7781', '#a40e26', '#2da44e', '#bf8700', '#218bff', '#a475f9', '#3192aa', '#ffffff'],
  },
};
export type Theme = keyof typeof THEMES;

const WIDTH = 9;
const HEIGHT = 18;
const BASELINE = 14;
const MARGIN = 10;

function paint(colour: Colour, theme: Theme): string | undefined {
  if (typeof colour !== 'number') return colour;
  if (colour < 16) return [...THEMES[theme].normal, ...THEMES[theme].bright][colour];
  // The rest of the 256 colours are a 6x6x6 cube and then 24 greys.
  const cube = [36, 6, 1].map((place) => Math.floor((colour - 16) / place) % 6).map((step) => step && 55 + step * 40);
  return `rgb(${colour < 232 ? cube : Array(3).fill(8 + (colour - 232) * 10)})`;
}

function shapesOf(cell: Cell, x: number, y: number, theme: Theme) {
  const colours = [
    paint(cell.foreground, theme) ?? THEMES[theme].foreground,
    paint(cell.background, theme) ?? THEMES[theme].background,
  ];
  const [ink, paper] = cell.inverse ? colours.reverse() : colours;
  const bar = (top: number, height: number, fill = ink) =>
    `<rect x="${x}" y="${y + top}" width="${cell.width * WIDTH}" height="${height}" fill="${fill}"/>`;
  const style = [
    `fill="${ink}"`,
    cell.dim && 'fill-opacity="0.6"',
    cell.bold && 'font-weight="bold"',
    cell.italic && 'font-style="oblique"',
  ];
  const text = cell.text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const place = `x="${x + (cell.width * WIDTH) / 2}" y="${y + BASELINE}"`;
  return {
    behind: paper === THEMES[theme].background ? '' : bar(0, HEIGHT, paper),
    front: [
      text.trim() && `<text ${place} ${style.filter(Boolean).join(' ')}>${text}</text>`,
      cell.underline ? bar(BASELINE + 2, 1) : '',
      cell.strikethrough ? bar(HEIGHT / 2, 1) : '',
    ].join(''),
  };
}

export function svgOf(screen: Screen, theme: Theme): string {
  const { background, foreground } = THEMES[theme];
  const { cursor, emulator } = screen;
  const shapes = screen
    .cells()
    .flatMap((cells, row) => cells.map((cell, column) => shapesOf(cell, column * WIDTH, row * HEIGHT, theme)));
  const caret = `<rect x="${cursor.column * WIDTH}" y="${cursor.row * HEIGHT}" width="2" height="${HEIGHT}"/>`;
  const size = `width="${emulator.cols * WIDTH + 2 * MARGIN}" height="${emulator.rows * HEIGHT + 2 * MARGIN}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size}>
    <rect ${size} fill="${background}"/>
    <g transform="translate(${MARGIN} ${MARGIN})" fill="${foreground}"
       font-family="DejaVu Sans Mono" font-size="15" text-anchor="middle">
      ${shapes.map((shape) => shape.behind).join('')}
      ${shapes.map((shape) => shape.front).join('')}
      ${cursor.visible ? caret : ''}
    </g>
  </svg>`;
}

export const rasterise = (svg: string) => new Resvg(svg).render();

/** Saves what the screen shows now. */
export function savePng(screen: Screen, path: string, theme: Theme = 'dark') {
  writeFileSync(path, rasterise(svgOf(screen, theme)).asPng());
}
