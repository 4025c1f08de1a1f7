import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { realPath } from '../../files/paths.ts';
import type { Situation } from '../verdict.ts';

/** Resolves to the records that git prints, and to undefined if it fails. */
export type Git = (...args: string[]) => Promise<string[] | undefined>;

/** This git runs outside the sandbox, so it may neither start what a repository's config names nor fetch. */
export function gitIn(folder: string, { env, signal }: Situation): Git {
  const quiet = { ...env, GIT_ALLOW_PROTOCOL: '', GIT_OPTIONAL_LOCKS: '0' };
  return async (...args) => {
    try {
      const { stdout } = await promisify(execFile)('git', ['-C', folder, '-c', 'core.fsmonitor=false', ...args], {
        env: quiet,
        signal,
        timeout: 10_000,
        maxBuffer: 100_000_000,
      });
      return stdout.split(args.includes('-z') ? '\0' : '\n').filter(Boolean);
    } catch {
      return undefined;
    }
  };
}

/** What `git ls-files` lists in a folder, as real paths. */
export async function listed(folder: string, situation: Situation, ...options: string[]): Promise<string[]> {
  const names = (await gitIn(folder, situation)('ls-files', '-z', ...options)) ?? [];
  const top = realPath(folder);
  return names.map((name) => resolve(top, name));
}

/** `status` runs the filters that a config names, so only the workspace's repository is asked: its config is protected. */
export async function uncommitted(situation: Situation, paths: string[], ...options: string[]) {
  const { workspace } = situation.paths;
  const status = ['status', '--porcelain', '-z', '--no-renames', '--ignore-submodules=all', ...options];
  const lines = await gitIn(workspace, situation)('--literal-pathspecs', ...status, '--', ...paths);
  return lines?.map((line) => resolve(workspace, line.slice(3)));
}
