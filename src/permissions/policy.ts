import { dirname, join } from 'node:path';
import { type Env, foldersUpFrom, isInside, type Paths } from '../config/paths.ts';
import type { PathPolicy } from '../core/permission.ts';
import { realPath, under } from '../files/paths.ts';
import { gitPathsOf, textOf } from './git-folders.ts';

/** In a project: what tells this agent how to behave. */
const AGENT_SETTINGS = ['.coding-agent', '.mcp.json', '.agents', '.claude'];

/** In home, should it be writable: what runs the next time that the user starts a shell or git. */
const START_UP_FILES = '.bashrc .bash_profile .profile .zshrc .zshenv .zprofile .gitconfig .config/git'.split(' ');

const CREDENTIALS_IN_HOME = [
  ...['.ssh', '.gnupg', '.netrc', '.git-credentials', '.password-store', '.local/share/keyrings', 'Library/Keychains'],
  ...['.aws', '.azure', '.kube', '.docker/config.json', '.vault-token', '.terraform.d/credentials.tfrc.json'],
  ...['.pypirc', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.pgpass', '.my.cnf'],
  ...['.claude/.credentials.json', '.claude.json', '.codex/auth.json', '.gemini/oauth_creds.json'],
  ...['.pi/agent/auth.json', '.local/share/opencode/auth.json', '.cache/huggingface/token'],
  ...['.bash_history', '.zsh_history', '.mozilla', 'Library/Cookies'],
  ...['Library/Application Support/Google/Chrome', 'Library/Application Support/Firefox'],
];
const CREDENTIALS_IN_CONFIG = ['gh', 'glab-cli', 'gcloud', 'op', 'git/credentials', 'google-chrome', 'chromium'];
/** Variables that move a credential store. Each may list several paths. */
const CREDENTIAL_VARIABLES = [
  ...['GNUPGHOME', 'KUBECONFIG', 'GH_CONFIG_DIR', 'CLOUDSDK_CONFIG'],
  ...['AWS_SHARED_CREDENTIALS_FILE', 'GOOGLE_APPLICATION_CREDENTIALS'],
];

interface PolicyOptions {
  paths: Paths;
  /** From `--add-dir`. */
  extraFolders: string[];
  /** This conversation's own temporary space. `/tmp` is writable too, since commands name it outright. */
  tempDir: string;
  /** The package caches that commands use in place of the user's. */
  cacheDir: string;
  /** This conversation's saved output. */
  outputDir: string;
  /** What commands need even if it lies in the agent's own folders, such as skills and `rg`. */
  readable: string[];
  /** Further files to hide, such as a `.env` that holds the agent's key. */
  secrets?: string[];
  env: Env;
}

/** The lists name paths that may not exist. Where entries overlap, the deepest decides. */
export function createPolicy(options: PolicyOptions): PathPolicy {
  const { paths, tempDir, cacheDir, outputDir, env } = options;
  const real = (list: string[]) => [...new Set(list.map((path) => realPath(under(paths.cwd, path))))];
  const projects = real([paths.workspace, ...options.extraFolders]);
  const git = projects.map(gitPathsOf);
  const repositories = git.flatMap((each) => each.writable);
  const sharedTemp = realPath('/tmp');
  const writable = real([...projects, ...repositories, sharedTemp, tempDir, cacheDir]);
  // A project or a home that lies in /tmp does not make its neighbours temporary space.
  const surroundings = [...projects, ...repositories, realPath(paths.home)]
    .filter((path) => isInside(dirname(path), sharedTemp))
    .map((path) => foldersUpFrom(path, sharedTemp).at(-2) as string)
    .filter((top) => !projects.some((project) => isInside(top, project)));
  const readOnly = real([
    ...surroundings,
    ...git.flatMap((each) => each.readOnly),
    ...[paths.cwd, ...projects].flatMap((folder) => AGENT_SETTINGS.map((name) => join(folder, name))),
    ...(projects.some((folder) => isInside(realPath(paths.home), folder))
      ? [...START_UP_FILES, ...AGENT_SETTINGS].map((name) => join(paths.home, name))
      : []),
  ]);
  const own = [paths.config, paths.state];
  return {
    writable,
    readOnly: readOnly.filter((path) => writable.some((folder) => isInside(path, folder))),
    hidden: real([...own, ...credentialStores(paths.home, env), ...(options.secrets ?? [])]),
    // Chosen before links are followed, or a project's skills folder could be a link that uncovers a secret.
    visible: real(
      [outputDir, tempDir, cacheDir, ...options.readable].filter((path) => own.some((top) => isInside(path, top))),
    ),
  };
}

function credentialStores(home: string, env: Env): string[] {
  const configs = new Set([join(home, '.config'), env.XDG_CONFIG_HOME || join(home, '.config')]);
  const npmrc = join(home, '.npmrc');
  return [
    ...CREDENTIALS_IN_HOME.map((name) => join(home, name)),
    ...[...configs].flatMap((folder) => CREDENTIALS_IN_CONFIG.map((name) => join(folder, name))),
    ...CREDENTIAL_VARIABLES.flatMap((name) => env[name]?.split(':') ?? []).filter((path) => /^\/(?!dev\/)/.test(path)),
    // Without a token it only names a registry, which installs need.
    ...(/_auth|_password/.test(textOf(npmrc)) ? [npmrc] : []),
  ];
}

/** macOS, and some disks elsewhere, take every such spelling for one name. Protection covers them all. */
const folded = (path: string) => path.normalize('NFC').toLowerCase();

/** The deepest of `limits` that holds a path, unless one of `exceptions` holds it more closely. */
function limitOn(path: string, limits: string[], exceptions: string[]): string | undefined {
  const spelling = folded(path);
  const [limit] = limits.filter((entry) => isInside(spelling, folded(entry))).sort((a, b) => b.length - a.length);
  return limit && exceptions.some((entry) => entry.length > limit.length && isInside(path, entry)) ? undefined : limit;
}

/** The entry that hides a real path, if any. */
export function hiddenBy(policy: PathPolicy, path: string): string | undefined {
  // A process's environment and memory hold its keys. The sandbox has a /proc of its own.
  return /^\/proc\/.*\/(environ|mem)$/.test(path) ? path : limitOn(path, policy.hidden, policy.visible);
}

/** The entry that guards a real path against writes, if any. Undo does not cover a `.git`, so all of one counts here. */
export function protectedBy(policy: PathPolicy, path: string, { home, workspace }: Paths): string | undefined {
  const limit = limitOn(path, policy.readOnly, policy.writable);
  const onlySurrounds = limit && [home, workspace].some((folder) => isInside(folder, limit));
  return (onlySurrounds ? undefined : limit) ?? path.match(/^.*?\/\.git(?=\/|$)/i)?.[0];
}

export const isWritable = (policy: PathPolicy, path: string): boolean =>
  policy.writable.some((folder) => isInside(path, folder)) && !limitOn(path, policy.readOnly, policy.writable);

/** Why `auto` behaves as `ask` here, in a few words for the status bar. Undefined where it does not. */
export function whyAutoAsks(paths: Paths, sandboxReady: boolean): string | undefined {
  if (paths.workspace === '/') return 'the workspace is /';
  if (isInside(realPath(paths.home), paths.workspace)) return 'the workspace is home';
  return sandboxReady ? undefined : 'no sandbox';
}
