import { dirname } from 'node:path';
import type { Env } from '../config/paths.ts';

/** For the programs that the agent runs for itself. The user's PATH may hold folders that a command can write to. */
export const SYSTEM_ENV = { PATH: '/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin', LC_ALL: 'C' };

const PAGERS = ['', 'GIT_', 'GH_', 'MAN', 'AWS_', 'BAT_', 'PSQL_', 'SYSTEMD_'].map((prefix) => `${prefix}PAGER`);
const EDITORS = ['EDITOR', 'VISUAL', 'GIT_EDITOR', 'GIT_SEQUENCE_EDITOR'];

/** These describe the user's terminal, and would mislead a program in ours. */
const OUTER_TERMINAL = /^(COLUMNS|LINES|TERMCAP|TERM_PROGRAM(_VERSION)?|TMUX(_PANE)?|STY|WINDOW(ID)?)$/;

/** The environment that a command starts with. The user keeps their editor, since they can type into it. */
export async function commandEnv(env: Env, byUser: boolean): Promise<Env> {
  const ripgrep = await import('@vscode/ripgrep').then(
    ({ rgPath }) => [dirname(rgPath)],
    () => [], // Installed without optional dependencies: commands still run.
  );
  return {
    ...Object.fromEntries([
      ...Object.entries(env).filter(([name, value]) => value !== undefined && !OUTER_TERMINAL.test(name)),
      ...PAGERS.map((name) => [name, 'cat']),
      ...(byUser ? [] : EDITORS.map((name) => [name, 'true'])),
    ]),
    TERM: 'xterm-256color',
    PATH: [env.PATH || SYSTEM_ENV.PATH, ...ripgrep].join(':'),
  };
}
