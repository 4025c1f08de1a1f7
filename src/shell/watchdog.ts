import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { SYSTEM_ENV } from './environment.ts';

/**
 * Finds families as `Family` does, but in sh, because it acts when the agent is gone. It blocks on a pipe whose other
 * end only the agent holds, so it wakes however the agent ends.
 */
const SCRIPT = String.raw`
read -r mark
while read -r line; do keepers=$line; done
rm -f "$1"/script-"$mark"*
rmdir "$1"
[ -n "$keepers" ] || exit
if [ -e /proc/self/stat ]; then
  marked() { grep -l "$mark" /proc/[0-9]*/limits /proc/[0-9]*/environ | cut -d/ -f3; }
  table() { cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'; }
else
  marked() { ps axeww -o pid=,command= | awk "/MAR[K]=$mark/ { print \$1 }"; }
  table() { ps ax -o pid=,ppid=,pgid=; }
fi
members() {
  table | awk -v seeds="$(echo $keepers $found $(marked))" '
    BEGIN { count = split(seeds, list, " "); for (i = 1; i <= count; i++) ours[list[i]] = 1 }
    { parent[$1] = $2; leader[$1] = NF > 3 ? $4 : $3 }
    END {
      do {
        grew = 0
        for (pid in parent) if (!(pid in ours) && (parent[pid] in ours || leader[pid] in ours)) ours[pid] = grew = 1
      } while (grew)
      for (pid in parent) if (pid in ours) print pid
    }'
}
for signal in TERM KILL KILL; do
  found=$(members)
  kill -s $signal $found
  sleep 0.1
done
`;

interface Watchdog {
  /** Names the keeper of every live terminal. */
  guard(keepers: number[]): void;
  close(): void;
}

/** Ends the commands whose marks start with `mark`, and removes their scripts from `folder`, should the agent die. */
export function startWatchdog(mark: string, folder: string): Watchdog {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'coding-agent-watchdog', folder], {
    cwd: '/',
    env: SYSTEM_ENV,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Commands can run without it.
  for (const emitter of [child, child.stdin]) emitter.on('error', () => {});
  child.unref();
  (child.stdin as Socket).unref();
  child.stdin.write(`${mark}\n`);
  return {
    guard: (keepers) => void child.stdin.write(`${keepers.join(' ')}\n`),
    close: () => void child.stdin.end(),
  };
}
