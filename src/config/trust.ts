import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { filesNeedingTrust } from '../skills/folders.ts';
import type { Dotenv } from './dotenv.ts';
import { editJsonFile, readJsonFile, readSettingsText } from './json-file.ts';
import { foldersUpFrom, type Paths, shortHash } from './paths.ts';

const VERSION = 1;

/** A file of the project that would change what the agent does. */
export interface ProjectFile {
  file: string;
  /** What the question shows of it. */
  shown: string;
  /** Changes whenever what counts in the file does. */
  fingerprint: string;
}

/** The project's files of this name, outermost first. What is in the home folder is not a project's. */
export const projectFilesNamed = (paths: Paths, name: string): string[] =>
  foldersUpFrom(paths.cwd, paths.workspace)
    .reverse()
    .map((folder) => join(folder, name))
    .filter((file) => existsSync(file));

export const CONFIG = '.coding-agent/config.json';
export const MCP_CONFIG = '.mcp.json';

export function findProjectFiles(paths: Paths, dotenv: Dotenv | undefined): ProjectFile[] {
  const describe = (file: string, counts: string, detail: string): ProjectFile => ({
    file,
    shown: [relative(paths.workspace, file), detail.trim().replace(/^/gm, '  ')].join('\n').trimEnd(),
    fingerprint: createHash('sha256').update(counts).digest('hex'),
  });
  const settings = [CONFIG, MCP_CONFIG].flatMap((name) => projectFilesNamed(paths, name));
  return [
    ...settings.map((file) => describe(file, contentOf(file), contentOf(file))),
    ...filesNeedingTrust(paths).map((file) => describe(file, contentOf(file), '')),
    ...(dotenv
      ? [describe(dotenv.file, JSON.stringify(dotenv.values), `sets ${Object.keys(dotenv.values).join(', ')}`)]
      : []),
  ];
}

/** A file that cannot be read must not stop someone who never meant to trust it. */
function contentOf(file: string): string {
  try {
    return readSettingsText(file)?.replaceAll('\r\n', '\n') ?? '';
  } catch {
    return '(cannot be read)';
  }
}

const recordFor = (paths: Paths) => join(paths.state, 'trust', `${shortHash(paths.workspace)}.json`);

/** What the user answered for exactly these contents; undefined if any file is new or has changed. */
export async function isTrusted(paths: Paths, files: ProjectFile[]): Promise<boolean | undefined> {
  if (files.length === 0) return true;
  const record = await readJsonFile(recordFor(paths)).catch(() => ({}) as Record<string, unknown>);
  const answers = files.map(({ file, fingerprint }) => {
    const saved = record[file] as { fingerprint: string; trusted: boolean } | undefined;
    return saved?.fingerprint === fingerprint ? saved.trusted : undefined;
  });
  return answers.includes(undefined) ? undefined : answers.every(Boolean);
}

export function saveTrust(paths: Paths, files: ProjectFile[], trusted: boolean): Promise<void> {
  return editJsonFile(recordFor(paths), [
    [['version'], VERSION],
    ...files.map(({ file, fingerprint }): [string[], unknown] => [[file], { fingerprint, trusted }]),
  ]);
}
