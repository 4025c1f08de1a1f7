import type { Command } from '../core/command.ts';
import { UsageError } from '../core/errors.ts';
import { MODES, type Mode } from '../core/permission.ts';

export const MEANINGS: Record<Mode, string> = {
  plan: 'only reads, then proposes a plan',
  ask: 'asks before each write, and each command that is not read-only',
  auto: 'works unasked in the workspace and the sandbox',
  yolo: 'no questions and no sandbox',
};

export function modeCommand(options: { mode: () => Mode; setMode: (mode: Mode) => void }): Command {
  return {
    name: 'mode',
    description: 'Choose what the agent may do without asking',
    argumentHint: `[${MODES.join('|')}]`,
    whileWorking: true,
    async run(argument, ui) {
      const current = options.mode();
      const items = MODES.map((mode) => ({
        label: mode === current ? `${mode} (current)` : mode,
        detail: MEANINGS[mode],
        value: mode,
      }));
      const name = argument.trim().toLowerCase() || (await ui.pick('Mode', items));
      if (name === undefined || name === current) return;
      const mode = MODES.find((each) => each === name);
      if (!mode) throw new UsageError(`There is no mode "${name}". The modes are ${MODES.join(', ')}.`);
      if (mode === 'yolo') {
        const { key } = await ui.ask({
          kind: 'confirm',
          title: 'Turn on yolo?',
          detail:
            'Commands will run unasked and outside the sandbox, with all of your files, credentials and network. ' +
            'Only deny rules and the catastrophe check still hold.',
          choices: [
            { key: 'y', label: 'Turn it on' },
            { key: 'n', label: `Stay in ${current}` },
          ],
        });
        if (key !== 'y') return;
      }
      options.setMode(mode);
    },
  };
}
