import { readdirSync } from 'node:fs';
import { basename, relative } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isInside, type Paths } from '../config/paths.ts';
import { decode } from '../files/encoding.ts';
import { realPath } from '../files/paths.ts';
import * as limits from './limits.ts';
import { NO_ROOM, readSmallFile } from './path-state.ts';

/** Which paths undo looks after. */
export class Coverage {
  /** The folders that are snapshotted. None lies inside another. */
  readonly roots: string[];
  /** Folders that hold the home folder. In these, only what the file tools change is saved. */
  readonly tooWide: string[];
  readonly #workspace: string[];
  readonly #own: string[];

  constructor(paths: Paths, extraFolders: readonly string[]) {
    const home = realPath(paths.home);
    // The launch folder counts by itself when the repository around it is the home folder.
    this.#workspace = [...new Set([paths.workspace, paths.cwd, ...extraFolders].map(realPath))];
    this.#own = [paths.state, paths.config].map(realPath);
    this.tooWide = this.#workspace.filter((folder) => isInside(home, folder));
    const narrow = this.#workspace.filter((folder) => !this.tooWide.includes(folder));
    this.roots = narrow.filter((folder) => !narrow.some((other) => other !== folder && isInside(folder, other)));
  }

  /** The agent's own state and keys, which may lie inside the workspace. */
  isOwn(path: string): boolean {
    return this.#own.some((folder) => isInside(path, folder));
  }

  /** Why undo must neither copy nor write a path, if it must not. */
  barrier(path: string): string | undefined {
    const folder = this.#workspace.find((folder) => isInside(path, folder));
    if (!folder || this.isOwn(path)) return 'outside the workspace';
    return relative(folder, path).split('/').some(limits.isRepository) ? REPOSITORY : undefined;
  }
}

export const REPOSITORY = 'commits, branches and the index';

/** The rules in force inside one folder: what git ignores there, and how much more may be saved. */
export class Scope {
  private constructor(
    private readonly allowances: limits.Allowance[],
    /** Absent inside an ignored folder, where nothing more can be ignored. */
    private readonly source?: { ignoredAllowance: limits.Allowance; rules: { folder: string; patterns: Ignore }[] },
  ) {}

  static outermost(): Scope {
    const ignoredAllowance = { ...limits.ALL_IGNORED_FOLDERS_LIMIT };
    return new Scope([{ ...limits.WORKSPACE_LIMIT }], { ignoredAllowance, rules: [] });
  }

  /** The scope inside a subfolder, or why that folder is left out. Throws if it cannot be listed. */
  enter(folder: string): Scope | string {
    if (limits.DEPENDENCY_FOLDERS.has(basename(folder))) return 'dependencies or a cache';
    const names = readdirSync(folder);
    const scope = this.#inside(folder, names);
    return scope.shortage(names.length, 0) ?? scope;
  }

  /** Why this much more cannot be saved, if it cannot. */
  shortage(files: number, bytes: number): string | undefined {
    if (this.allowances.every((left) => left.files >= files && left.bytes >= bytes)) return undefined;
    return this.source ? NO_ROOM : 'ignored by git, and too much to save';
  }

  /** Negative amounts give room back. */
  use(files: number, bytes: number): void {
    for (const left of this.allowances) {
      left.files -= files;
      left.bytes -= bytes;
    }
  }

  #inside(folder: string, names: string[]): Scope {
    if (!this.source) return this;
    const { ignoredAllowance } = this.source;
    // A nested repository is source by its own rules, even where the outer one ignores it.
    const rules = names.includes('.git') ? [] : [...this.source.rules];
    const verdicts = rules.map((rule) => rule.patterns.test(`${folder.slice(rule.folder.length + 1)}/`));
    if (verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored) {
      return new Scope([{ ...limits.IGNORED_FOLDER_LIMIT }, ignoredAllowance]);
    }
    if (names.includes('.gitignore')) rules.push({ folder, patterns: patternsIn(`${folder}/.gitignore`) });
    return new Scope(this.allowances, { ignoredAllowance, rules });
  }
}

function patternsIn(file: string): Ignore {
  const patterns = ignore({ allowRelativePaths: true });
  try {
    return patterns.add(decode(readSmallFile(file)));
  } catch {
    // Git too goes on without rules that it cannot read.
    return patterns;
  }
}
