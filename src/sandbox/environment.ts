import { join } from 'node:path';
import type { Env } from '../config/paths.ts';

/** The user's own caches stay read-only: their unsandboxed builds run what is in them. */
const CACHES = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  PNPM_HOME: 'pnpm',
  YARN_GLOBAL_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  DENO_DIR: 'deno',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
  NUGET_PACKAGES: 'nuget',
  COMPOSER_CACHE_DIR: 'composer',
  CCACHE_DIR: 'ccache',
};

const PROXIES = ['http_proxy', 'https_proxy', 'all_proxy'].flatMap((name) => [name, name.toUpperCase()]);
/** These win over the usual variables, and may name a proxy that is out of reach. */
const TOOL_PROXIES = ['npm_config_proxy', 'npm_config_https_proxy', 'YARN_HTTP_PROXY', 'YARN_HTTPS_PROXY'];
const LOOPBACK = 'localhost,127.0.0.1,::1,0.0.0.0';

/** A tool that looks for a newer version of itself would make `npm test` ask about a host. */
const NO_UPDATE_CHECKS = {
  npm_config_update_notifier: 'false',
  NO_UPDATE_NOTIFIER: '1',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
};

/** Sockets that are out of reach. A program that is told of none often has another way. */
const SOCKETS = /^(SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|DISPLAY|WAYLAND_DISPLAY)$/;

export function sandboxEnv(env: Env, places: { tempDir: string; cacheDir: string; proxyPort: number }): Env {
  const { tempDir, cacheDir, proxyPort } = places;
  const proxy = `http://127.0.0.1:${proxyPort}`;
  const own: Record<string, string> = Object.fromEntries([
    ...Object.entries(CACHES).map(([name, folder]) => [name, join(cacheDir, folder)]),
    ...[...PROXIES, ...TOOL_PROXIES].map((name) => [name, proxy]),
    ...['no_proxy', 'NO_PROXY', 'npm_config_noproxy'].map((name) => [name, LOOPBACK]),
    ...['TMPDIR', 'TMP', 'TEMP'].map((name) => [name, tempDir]),
    ...Object.entries(NO_UPDATE_CHECKS),
    ['NODE_USE_ENV_PROXY', '1'],
    ['MAVEN_OPTS', `${env.MAVEN_OPTS ?? ''} -Dmaven.repo.local=${join(cacheDir, 'maven')}`.trim()],
  ]);
  // npm reads its variables in any letter case.
  const replaced = new Set(Object.keys(own).map((name) => name.toLowerCase()));
  const kept = Object.entries(env).filter(([name]) => !SOCKETS.test(name) && !replaced.has(name.toLowerCase()));
  return { ...Object.fromEntries(kept), ...own };
}
