import type { Snapshot } from './carried.ts';
import { SYSTEM_ENV } from './environment.ts';

/**
 * Each command gets a fresh bash, so nothing that it does can break the next one. Around that bash is the keeper,
 * which leads the terminal's session: it announces the exit status, then stays, because the terminal would hang up on
 * whatever the command left running. Woken with an empty script, it starts another bash and announces that too, or
 * exits if the terminal's modes have changed.
 */
const KEEPER = [
  'trap : INT QUIT TERM',
  'file=$1 mark=$2',
  'shift 2',
  // Its own remarks, such as "Killed", are not the command's output.
  'exec 8>&2 2>/dev/null',
  String.raw`announce() { printf '\033]%s;%s\007' "$mark" "$1"; }`,
  `modes() { PATH=${SYSTEM_ENV.PATH}; LC_ALL=C exec stty -a; }`,
  '__agent_modes=$(modes)',
  'while :; do',
  '  (exec "$@" 2>&8 8>&- 9<>"$file")',
  '  announce $?',
  '  until kill -STOP $$; [ -e "$file" ] && [ ! -s "$file" ]; do :; done',
  '  [ -n "$__agent_modes" ] && [ "$(modes)" = "$__agent_modes" ] || exit',
  // The command may have left the old descriptors non-blocking.
  '  exec 0<>/proc/self/fd/0 1>&0 8>&0',
  '  announce 0',
  'done',
].join('\n');

const SNAPSHOT = ['printf "%s\\0" "$PWD"', 'export -p', 'printf "\\0"', 'declare -f', 'printf "\\0"']
  .map((step) => `builtin ${step};`)
  .join(' ');
const QUIET_SNAPSHOT = `{ builtin set +eux; { ${SNAPSHOT} } >&199; } 2>/dev/null`;

/**
 * Gets ready, waits for an Enter, reads the set-up and the command from the script, and appends snapshots of its state
 * to the same file. It is one line, so that an error names the command's own line numbers.
 */
const RUNNER = [
  'exec 199>&9 9>&-',
  `builtin trap '{ [[ \${__agent_status-} ]] || ${QUIET_SNAPSHOT}; } 2>/dev/null' EXIT`,
  // Bash goes on to the next statement if the program that it waits for handles SIGINT, so a stop also sends this.
  "builtin trap 'builtin exit 130' URG",
  'TMOUT= read -r _ || exit',
  "IFS= read -rd '' -u199 __agent_setup",
  "IFS= read -rd '' -u199 __agent_command",
  'eval "$__agent_setup" 2>/dev/null',
  QUIET_SNAPSHOT,
  'builtin eval -- "$__agent_command"',
  '{ __agent_status=$?; } 2>/dev/null',
  // The command may have replaced the trap.
  QUIET_SNAPSHOT,
  'builtin exit $__agent_status',
].join('; ');

/** `prefix` is the programs that lead into the sandbox. */
export function commandLine(file: string, mark: string, prefix: string[]): [string, ...string[]] {
  return ['/bin/sh', '-c', KEEPER, 'sh', file, mark, ...prefix, 'bash', '--norc', '-c', RUNNER];
}

/** Linux ignores the limit on file locks, yet every descendant inherits it, even through `env -i`: it is our mark. */
export const scriptText = (mark: string, setup: string, command: string): string =>
  `ulimit -Sx ${mark}\n${setup}\0${command}\0`;

/** The first and the last snapshot that the runner appended to a script. */
export function snapshotsIn(text: string): [Snapshot, Snapshot] | undefined {
  const fields = text.split('\0').slice(2, -1);
  if (fields.length < 6 || fields.length % 3 !== 0) return undefined;
  const snapshot = ([cwd = '', variables = '', functions = '']: string[]) => ({ cwd, variables, functions });
  return [snapshot(fields), snapshot(fields.slice(-3))];
}

const STATUS_DIGITS = 3;

/** Returns a filter that takes the keeper's announcements out of the output, however they are split or joined. */
export function watchForStatus(mark: string, onText: (text: string) => void, onStatus: (status: number) => void) {
  const opening = `\x1b]${mark};`;
  const announcement = new RegExp(`\x1b\\]${mark};(\\d+)\x07`, 'g');
  let held = '';
  return (chunk: string): void => {
    if (!held && !chunk.includes('\x1b')) return void onText(chunk);
    const statuses: number[] = [];
    const text = (held + chunk).replace(announcement, (_, status) => {
      statuses.push(Number(status));
      return '';
    });
    const ending = text.slice(-opening.length - STATUS_DIGITS);
    const lastEscape = ending.slice(ending.lastIndexOf('\x1b'));
    held = opening.startsWith(lastEscape.slice(0, opening.length)) ? lastEscape : '';
    // All text goes first, since nobody may listen after a status.
    onText(text.slice(0, text.length - held.length));
    for (const status of statuses) onStatus(status);
  };
}
