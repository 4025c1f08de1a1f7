import { render, Text } from 'ink';

const FRAME_MS = 50;

/** One Ink text: the last lines of `shown`, and what is typed. */
export function drawScreen(shown: () => string) {
  let typed = '';
  const frame = () => {
    const lines = shown().split('\n');
    return <Text wrap="truncate">{[...lines.slice(2 - process.stdout.rows), typed].join('\n')}</Text>;
  };
  const ink = render(frame(), { interactive: true, incrementalRendering: true, maxFps: 1000 });
  const draw = () => ink.rerender(frame());
  setInterval(draw, FRAME_MS);
  process.stdin.setRawMode(true).on('data', (keys) => {
    typed += keys;
    draw();
  });
}
