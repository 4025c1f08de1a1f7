import { join } from 'node:path';
import { readSettingsText } from './json-file.ts';
import { foldersUpFrom, type Paths } from './paths.ts';

export interface Dotenv {
  file: string;
  /** Only the agent's own variables. */
  values: Record<string, string>;
}

/** The nearest `.env`, up to the workspace, that sets one of these variables. */
export async function findDotenv(paths: Paths, names: readonly string[]): Promise<Dotenv | undefined> {
  for (const folder of foldersUpFrom(paths.cwd, paths.workspace)) {
    const file = join(folder, '.env');
    const text = read(file);
    // Node's own parser loses the variable after a line of spaces. If that is the address, the key goes elsewhere.
    const entries = text ? Object.entries((await import('dotenv')).parse(text)) : [];
    const ours = entries.filter(([name, value]) => names.includes(name) && value.trim());
    if (ours.length > 0) return { file, values: Object.fromEntries(ours) };
  }
  return undefined;
}

/** `.env` is also a common name for a Python environment's folder. */
function read(file: string): string | undefined {
  try {
    return readSettingsText(file);
  } catch {
    return undefined;
  }
}
