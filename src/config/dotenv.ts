import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { readSettingsText } from './json-file.ts';
import { foldersUpFrom, type Paths } from './paths.ts';

export interface Dotenv {
  file: string;
  /** Only the agent's own variables. */
  values: Record<string, string>;
}

/** The nearest `.env`, up to the workspace, that sets one of these variables. */
export function findDotenv(paths: Paths, names: readonly string[]): Dotenv | undefined {
  for (const folder of foldersUpFrom(paths.cwd, paths.workspace)) {
    const file = join(folder, '.env');
    const entries = existsSync(file) ? Object.entries(read(file)) : [];
    const ours = entries.filter((entry): entry is [string, string] => names.includes(entry[0]) && Boolean(entry[1]));
    if (ours.length > 0) return { file, values: Object.fromEntries(ours) };
  }
  return undefined;
}

/** `.env` is also a common name for a Python environment's folder. */
function read(file: string): Record<string, string | undefined> {
  try {
    return { ...parseEnv(readSettingsText(file) ?? '') };
  } catch {
    return {};
  }
}
