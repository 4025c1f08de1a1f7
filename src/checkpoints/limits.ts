export interface Allowance {
  files: number;
  bytes: number;
}

const MB = 2 ** 20;

/** The largest file that is saved. */
export const FILE_LIMIT = 10 * MB;

/** What a snapshot holds of a workspace, its ignored folders aside. */
export const WORKSPACE_LIMIT: Allowance = { files: 100_000, bytes: 500 * MB };

/** Folders that git ignores are mostly build output, so each gets little, and none at the cost of the source. */
export const IGNORED_FOLDER_LIMIT: Allowance = { files: 1000, bytes: 20 * MB };
export const ALL_IGNORED_FOLDERS_LIMIT: Allowance = { files: 10_000, bytes: 100 * MB };

/** Copies that only checkpoints need go after this long, or oldest first once a workspace has this much of them. */
export const KEPT_DAYS = 30;
export const KEPT_BYTES = 1024 * MB;

/** Never saved: a package manager or a build makes them again. */
export const DEPENDENCY_FOLDERS: ReadonlySet<string> = new Set([
  'node_modules',
  'bower_components',
  '.pnpm-store',
  '.venv',
  'site-packages',
  '__pycache__',
  '.mypy_cache',
  '.pytest_cache',
  '.ruff_cache',
  '.tox',
  '.gradle',
  '.next',
  '.turbo',
]);

/** Never saved and never written. In any letter case, since some disks ignore it. */
export const isRepository = (name: string): boolean => /^\.(git|hg|svn|jj)$/i.test(name);
