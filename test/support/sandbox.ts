import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findPaths } from '../../src/config/paths.ts';
import { createPolicy } from '../../src/permissions/policy.ts';
import { createSandbox } from '../../src/sandbox/sandbox.ts';
import { scratch } from './scratch.ts';
import { testShell } from './shell.ts';

/** Asked of bubblewrap itself, so that a fault of ours fails the tests instead of skipping them. */
export const hasBubblewrap =
  spawnSync('bwrap', ['--unshare-all', '--dev-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** A shell whose commands run in a real sandbox, under the real policy. */
export function sandboxedShell({
  cwd = scratch(),
  homeFiles = {},
  allowHost = async () => false,
  env: extra = {},
} = {}) {
  const home = scratch(homeFiles);
  const env = { PATH: process.env.PATH, HOME: home, LANG: 'C.UTF-8', ...extra };
  const paths = findPaths(cwd, env);
  const folders = { tempDir: scratch(), cacheDir: join(paths.state, 'cache') };
  const outputDir = join(paths.state, 'output', 'conversation');
  const policy = createPolicy({ paths, extraFolders: [], readable: [], outputDir, env, ...folders });
  const sandbox = createSandbox({ policy: () => policy, allowHost, env, ...folders });
  onTestFinished(() => sandbox.close());
  return { ...testShell({ cwd, env, outputDir, sandbox }), ...folders, home, paths, sandbox };
}
