import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Bash, type Place } from './bash.ts';
import { startWatchdog } from './watchdog.ts';

export type Launcher = ReturnType<typeof createLauncher>;

/**
 * Starts each command's bash, under the watchdog. Starting one, and a sandbox around it, takes longer than most
 * commands do, so the next is started ahead and waits.
 */
export function createLauncher(outputDir: string) {
  const folder = scriptFolder(outputDir);
  const markPrefix = String(1e11 + Math.floor(Math.random() * 8e11));
  const watchdog = startWatchdog(markPrefix, folder);
  const alive = new Set<Bash>();
  let spare: { bash: Bash; key: string } | undefined;
  let count = 0;
  let closed = false;

  const guard = () => watchdog.guard([...alive].map((bash) => bash.pty.pid));

  function launch(place: Place): Bash {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const mark = markPrefix + String(++count).padStart(6, '0');
    const bash = new Bash(place, mark, join(folder, `script-${mark}`), () => {
      alive.delete(bash);
      guard();
    });
    alive.add(bash);
    guard();
    return bash;
  }

  return {
    /** A bash that waits for its command. */
    take(place: Place): Bash {
      // A folder that was removed and made again has the same name, and is another folder.
      const key = JSON.stringify([place, statSync(place.cwd).ino]);
      const ready = spare?.key === key && spare.bash.isWaiting && existsSync(spare.bash.file) ? spare.bash : undefined;
      if (!ready) spare?.bash.close();
      spare = undefined;
      const bash = ready ?? launch(place);
      setImmediate(() => {
        try {
          if (!closed) spare ??= { bash: launch(place), key };
        } catch {
          // The next command starts its own, and reports why if it cannot.
        }
      });
      return bash;
    },

    close(): void {
      closed = true;
      spare?.bash.close();
      watchdog.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/**
 * Never /tmp, where a sandboxed job could rewrite the script of an unsandboxed command. Shared memory is out of the
 * sandbox's sight, and keeps commands running when the disk is full.
 */
function scriptFolder(outputDir: string): string {
  try {
    return mkdtempSync('/dev/shm/coding-agent-');
  } catch {
    return join(outputDir, 'scripts');
  }
}
