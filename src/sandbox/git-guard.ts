import { existsSync, lstatSync, mkdirSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { PathPolicy } from '../core/permission.ts';

/**
 * A path that does not exist cannot be mounted read-only. In a repository, two such paths would let a command choose
 * what the user's own git runs: `hooks`, and `commondir`, which points git at other hooks and settings.
 */
export function guardGit() {
  const absent = new Set<string>();
  let undone: string[] = [];

  function undo(): void {
    for (const path of absent) {
      try {
        if (!lstatSync(path, { throwIfNoEntry: false })) continue;
        renameSync(path, `${path}.blocked-${Date.now()}`);
        undone.push(path);
      } catch {
        // The repository has gone.
      }
    }
  }

  return {
    before({ readOnly }: PathPolicy): void {
      undo();
      for (const path of readOnly.filter((path) => /\/(hooks|commondir)$/.test(path))) {
        const isRepository = existsSync(join(dirname(path), 'objects')) && existsSync(join(dirname(path), 'HEAD'));
        if (!isRepository || existsSync(path)) continue;
        if (basename(path) === 'commondir') absent.add(path);
        else makeHooksFolder(path);
      }
    },

    /** Moves aside what commands have created, and returns where it was. */
    after(): string[] {
      undo();
      const paths = undone;
      undone = [];
      return paths;
    },
  };
}

/** Git makes this folder itself in all but a repository without templates. */
function makeHooksFolder(path: string): void {
  try {
    mkdirSync(path);
  } catch {
    // If we cannot, neither can a command.
  }
}
