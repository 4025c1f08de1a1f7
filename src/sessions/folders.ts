import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Paths } from '../config/paths.ts';

const KEEP_TEMPORARY_MS = 7 * 24 * 3600_000;

/** Where a conversation's commands keep things, outside the workspace. */
export function conversationFolders(paths: Paths, id: string) {
  // Short, because programs put Unix sockets there, whose paths may not pass about 100 bytes.
  const tempDir = join(paths.state, 'tmp', id.slice(0, 8));
  const root = dirname(tempDir);
  return {
    tempDir,
    outputDir: join(paths.state, 'output', id),
    cacheDir: join(paths.state, 'cache'),
    /** Removes this conversation's temporary space if it is empty, and that of others once it is a week old. */
    tidy() {
      if (!existsSync(tempDir)) return;
      try {
        if (readdirSync(tempDir).length === 0) rmSync(tempDir, { recursive: true });
        for (const folder of readdirSync(root).map((name) => join(root, name))) {
          if (Date.now() - statSync(folder).mtimeMs > KEEP_TEMPORARY_MS) rmSync(folder, { recursive: true });
        }
      } catch {
        // Another agent is tidying too, or the next one will.
      }
    },
  };
}
