// Commands in one bash that lives on, in one terminal.
import { openPty } from '../../src/shell/pty.ts';

const TAIL = 4000;
const PROMPT_END = '\0';

let output = '';
let onEnd = (_output: string) => {};
const bash = openPty(
  ['sh', '-c', 'stty -opost -echo; exec bash -c "$0"', String.raw`while read -r c; do eval "$c"; printf '\0'; done`],
  {
    cwd: process.cwd(),
    env: process.env,
    onText(text) {
      output = text.length < TAIL ? output.slice(-TAIL) + text : text.slice(-TAIL);
      if (text.endsWith(PROMPT_END)) onEnd(output.slice(0, -1));
    },
    onExit: process.exit,
  },
);

export const run = (command: string) =>
  new Promise<string>((resolve) => {
    output = '';
    onEnd = resolve;
    bash.write(`${command}\n`);
  });
