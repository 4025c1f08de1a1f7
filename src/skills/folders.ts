import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { foldersUpFrom, type Paths } from '../config/paths.ts';
import { codeOf } from '../core/errors.ts';

export const KINDS = ['skills', 'commands', 'agents'] as const;
export type Kind = (typeof KINDS)[number];

/** Deep enough for any grouping, and an end to a link that points at its own parent. */
const DEPTH_LIMIT = 4;

export interface Found {
  file: string;
  /** What the file's place says that it is called: a skill's folder, or "git:sync" for git/sync.md. */
  name: string;
}

const foldersIn = (base: string, kind: Kind) =>
  ['.coding-agent', ...(kind === 'skills' ? ['.agents'] : []), '.claude'].map((folder) => join(base, folder, kind));

export const userFolders = (paths: Paths, kind: Kind): string[] => [
  join(paths.config, kind),
  ...foldersIn(paths.home, kind),
];

/** Nearest first. What is in the home folder is the user's own, even when the agent was launched there. */
export const projectFolders = (paths: Paths, kind: Kind): string[] =>
  foldersUpFrom(paths.cwd, paths.workspace)
    .filter((base) => base !== paths.home)
    .flatMap((base) => foldersIn(base, kind));

type OnError = (folder: string, error: unknown) => void;

export function findFiles(root: string, kind: Kind, onError: OnError): Found[] {
  function walk(trail: string[]): Found[] {
    const folder = join(root, ...trail);
    const names = namesIn(folder, onError);
    const skill = kind === 'skills' && names.find((name) => /^skill\.md$/i.test(name));
    if (skill) return [{ file: join(folder, skill), name: trail.at(-1) ?? '' }];
    return names.flatMap((name) => {
      if (!/\.md$/i.test(name)) return trail.length < DEPTH_LIMIT ? walk([...trail, name]) : [];
      if (kind === 'skills' || /^readme\.md$/i.test(name)) return [];
      return [{ file: join(folder, name), name: [...trail, name.slice(0, -'.md'.length)].join(':') }];
    });
  }
  return existsSync(root) ? walk([]) : [];
}

function namesIn(folder: string, onError: OnError): string[] {
  try {
    return readdirSync(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  } catch (error) {
    if (codeOf(error) !== 'ENOTDIR') onError(folder, error);
    return [];
  }
}

/** The project's skills, commands and subagents, which count only once the folder is trusted. */
export const filesNeedingTrust = (paths: Paths): string[] =>
  KINDS.flatMap((kind) => projectFolders(paths, kind).flatMap((folder) => findFiles(folder, kind, () => {}))).map(
    ({ file }) => file,
  );
