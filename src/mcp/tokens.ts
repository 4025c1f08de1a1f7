import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import { type Paths, shortHash } from '../config/paths.ts';
import { savePrivateFile } from '../files/disk.ts';

const VERSION = 1;

export interface SignIn {
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

/** One file for each address, so that no entry can borrow another server's tokens by taking its name. */
export function tokenFile(paths: Paths, url: string) {
  const file = join(paths.config, 'mcp-tokens', `${shortHash(url)}.json`);
  return {
    /** A file that cannot be read is as good as none: signing in again replaces it. */
    read(): SignIn | undefined {
      try {
        const saved = JSON.parse(readFileSync(file, 'utf8'));
        return saved.version === VERSION && saved.url === url ? saved : undefined;
      } catch {
        return undefined;
      }
    },
    write(signIn: SignIn) {
      savePrivateFile(file, JSON.stringify({ version: VERSION, url, ...signIn }));
    },
    remove: () => rmSync(file, { force: true }),
  };
}
