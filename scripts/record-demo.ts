// Records `coding-agent --demo`, as it really runs, into docs/demo.gif.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import gifenc from 'gifenc';
import { withCleanup } from '../test/support/cleanup.ts';
import { ROOT, startProgram } from '../test/support/program.ts';
import { keys } from '../test/support/terminal.ts';
import { rasterise, svgOf } from './picture.ts';

const FRAME_MS = 120;
/** Few colours keep the file small. The one after the last is transparent. */
const COLOURS = 31;
const TRANSPARENT = COLOURS;

interface Frame {
  svg: string;
  ms: number;
}

async function record(): Promise<Frame[]> {
  const terminal = startProgram(['--demo'], { columns: 124, rows: 30 });
  const frames: Frame[] = [];
  await terminal.waitFor('Chat');
  const camera = setInterval(() => {
    const svg = svgOf(terminal, 'dark');
    const last = frames.at(-1);
    if (last?.svg === svg) last.ms += FRAME_MS;
    else frames.push({ svg, ms: FRAME_MS });
  }, FRAME_MS);
  try {
    await terminal.waitFor('still going: 25', 120_000);
    terminal.type(keys.ctrl('c'));
    await sleep(4000);
  } finally {
    clearInterval(camera);
  }
  return frames;
}

/** Pixels that did not change are transparent. */
function encode(frames: Frame[]): Uint8Array {
  const samples = frames.filter((_, index) => index % 20 === 0).map(({ svg }) => rasterise(svg).pixels);
  const palette = gifenc.quantize(new Uint8Array(Buffer.concat(samples)), COLOURS);
  const gif = gifenc.GIFEncoder();
  let previous: Uint8Array | undefined;
  for (const { svg, ms } of frames) {
    const { pixels, width, height } = rasterise(svg);
    const current: Uint8Array = gifenc.applyPalette(new Uint8Array(pixels), palette);
    const changes = current.map((colour, index) => (colour === previous?.[index] ? TRANSPARENT : colour));
    const look = previous
      ? { transparent: true, transparentIndex: TRANSPARENT }
      : { palette: Array.from({ length: COLOURS + 1 }, (_, index) => palette[index] ?? [0, 0, 0]) };
    gif.writeFrame(changes, width, height, { ...look, delay: ms, dispose: 1 });
    previous = current;
  }
  gif.finish();
  return gif.bytes();
}

const frames = await withCleanup(record);
console.error(`Painting ${frames.length} frames`);
writeFileSync(join(ROOT, 'docs/demo.gif'), encode(frames));
