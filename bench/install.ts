// Competitors live outside the project, each in a folder of its own. Delete one to update it.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const INSTALLS = join(homedir(), '.cache/coding-agent-bench');

export function install(name: string) {
  const prefix = join(INSTALLS, `${name.replace('/', '-')}@latest`);
  const folder = join(prefix, 'node_modules', name);
  if (!existsSync(folder)) {
    console.error(`Installing ${name} in ${prefix}`);
    const flags = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...flags, `${name}@latest`], { stdio: ['ignore', 2, 2] });
  }
  const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return { folder, version: version as string };
}

/**
 * A copy of this Node. Never this very file: processes that share a binary split its memory between them, which would
 * flatter the one being measured.
 */
export function copyOfNode(): string {
  const path = join(INSTALLS, `node-${process.version}`);
  mkdirSync(INSTALLS, { recursive: true });
  if (!existsSync(path)) copyFileSync(process.execPath, path);
  return path;
}
