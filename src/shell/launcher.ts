import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Bash } from './bash.ts';
import { Keeper, type Place } from './keeper.ts';
import { startWatchdog } from './watchdog.ts';

/** A command that is over sooner leaves its own terminal as the spare. */
const SPARE_AFTER_MS = 100;
/** When commands follow each other closely, one terminal gets ready while the other is in use. */
const MAX_SPARES = 2;

/** A keeper, and the place that it was started for. */
interface Kept {
  keeper: Keeper;
  key: string;
}

export type Launcher = ReturnType<typeof createLauncher>;

/**
 * Starts each command's bash, under the watchdog. Starting one, and a sandbox around it, takes longer than most
 * commands do, so the next is started ahead and waits.
 */
export function createLauncher(outputDir: string) {
  const folder = scriptFolder(outputDir);
  const markPrefix = String(1e11 + Math.floor(Math.random() * 8e11));
  // Started first, or it would inherit a terminal and keep it open.
  const watchdog = startWatchdog(markPrefix, folder);
  const alive = new Set<Keeper>();
  let spares: Kept[] = [];
  /**
   * The terminal of the last sandboxed command. It is renewed only as the next one starts, with mounts that are fresh:
   * a sandbox would create, as an empty file, any path that it covers and that has gone.
   */
  let resting: Kept | undefined;
  let count = 0;
  let isClosed = false;
  let timer: NodeJS.Timeout | undefined;

  const guard = () => watchdog.guard([...alive].map((keeper) => keeper.pty.pid));

  function launch(place: Place): Keeper {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const mark = markPrefix + String(++count).padStart(6, '0');
    const keeper = new Keeper(place, mark, join(folder, `script-${mark}`), () => {
      if (alive.delete(keeper)) guard();
    });
    alive.add(keeper);
    guard();
    return keeper;
  }

  function renew(kept: Kept, onFailure?: () => void): void {
    kept.keeper.renew(() => (spares.length < MAX_SPARES ? spares.push(kept) : kept.keeper.close()), onFailure);
  }

  function rest(kept: Kept): void {
    resting?.keeper.close();
    resting = kept;
  }

  function startSpare(place: Place, key: string): void {
    if (isClosed || spares.length > 0) return;
    if (resting?.key === key) {
      const kept = resting;
      resting = undefined;
      renew(kept, () => startSpare(place, key));
      return;
    }
    try {
      spares.push({ keeper: launch(place), key });
    } catch {
      // The next command starts its own, and reports why if it cannot.
    }
  }

  return {
    /** A bash that waits for its command. */
    take(place: Place): Bash {
      // A folder that was removed and made again has the same name, and is another folder.
      const key = JSON.stringify([place, statSync(place.cwd).ino]);
      for (const { keeper, key: other } of spares) {
        if (other !== key || !keeper.isWaiting || !existsSync(keeper.file)) keeper.close();
      }
      spares = spares.filter(({ keeper }) => keeper.isWaiting);
      const keeper = spares.shift()?.keeper ?? launch(place);
      const isSandboxed = place.prefix.length > 0;
      clearTimeout(timer);
      timer = setTimeout(() => startSpare(place, key), isSandboxed ? 0 : SPARE_AFTER_MS);
      return new Bash(keeper, () => (isSandboxed ? rest : renew)({ keeper, key }));
    },

    close(): void {
      isClosed = true;
      clearTimeout(timer);
      for (const keeper of alive) keeper.close();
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
