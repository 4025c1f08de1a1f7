// Competitors and copies of Node live outside the project, each in a folder of its own. Delete one to update it.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const INSTALLS = join(homedir(), '.cache/coding-agent-bench');

export function install(name: string, range = 'latest') {
  const prefix = join(INSTALLS, `${name.replace('/', '-')}@${range}`);
  const folder = join(prefix, 'node_modules', name);
  if (!existsSync(folder)) {
    console.error(`Installing ${name}@${range} in ${prefix}`);
    const flags = ['--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...flags, `${name}@${range}`], { stdio: ['ignore', 2, 2] });
  }
  const { version } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return { folder, version: version as string };
}

/**
 * A Node of that major version, or else a copy of this one. Never this very file: processes that share a binary
 * split its memory between them, which would flatter the one being measured.
 */
export function installNode(major?: string) {
  if (major) {
    const { folder, version } = install(`node-linux-${process.arch}`, major);
    return { path: join(folder, 'bin/node'), version };
  }
  const path = join(INSTALLS, `node-${process.version}`);
  mkdirSync(INSTALLS, { recursive: true });
  if (!existsSync(path)) copyFileSync(process.execPath, path);
  return { path, version: process.versions.node };
}
