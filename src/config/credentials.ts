import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { codeOf, UsageError } from '../core/errors.ts';
import { savePrivateFile } from '../files/disk.ts';

/** The keys that `/login` saved, by the service's name or the server's address. */
export interface Credentials {
  file: string;
  /** Throws a `UsageError` if the file is there but cannot be read. */
  keys(): Readonly<Record<string, string>>;
  save(name: string, key: string): Promise<void>;
}

const VERSION = 1;

/** Reads the file on first use. */
export function openCredentials(configFolder: string): Credentials {
  const file = join(configFolder, 'credentials.json');
  let keys: Record<string, string> | undefined;
  return {
    file,
    keys: () => (keys ??= read(file).keys),
    async save(name, key) {
      // Read afresh: another window may have saved a key since.
      const saved = read(file);
      saved.keys[name] = key;
      savePrivateFile(file, `${JSON.stringify(saved, null, 2)}\n`);
      keys = saved.keys;
    },
  };
}

function read(file: string): { version: number; keys: Record<string, string> } {
  const empty = { version: VERSION, keys: {} };
  // Also where the folder cannot be entered, as for a container's user with another's HOME.
  if (!existsSync(file)) return empty;
  try {
    const text = new TextDecoder().decode(readFileSync(file));
    if (!text.trim()) return empty;
    return z
      .looseObject({ version: z.literal(VERSION), keys: z.record(z.string(), z.string()) })
      .parse(JSON.parse(text));
  } catch (error) {
    // A parser's own message would quote the keys.
    const cause = codeOf(error) ?? `expected {"version": ${VERSION}, "keys": {"service": "key"}}`;
    throw new UsageError(`Cannot read ${file} (${cause}). Mend it, or delete it and use /login.`);
  }
}
