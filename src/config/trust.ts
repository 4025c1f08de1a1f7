import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { savePrivateFile } from '../files/disk.ts';
import { filesNeedingTrust } from '../skills/folders.ts';
import type { Dotenv } from './dotenv.ts';
import { readSettingsText } from './json-file.ts';
import { foldersUpFrom, type Paths, shortHash } from './paths.ts';

export const CONFIG = '.coding-agent/config.json';
export const MCP_CONFIG = '.mcp.json';

const VERSION = 1;

/** A file of the project that would change what the agent does. */
export interface ProjectFile {
  file: string;
  /** What the question shows of it. */
  shown: string;
  /** Changes whenever what counts in the file does. */
  fingerprint: string;
}

/** The user's answers in one workspace, by file. */
type Answers = Record<string, { fingerprint: string; trusted: boolean } | undefined>;

/** The project's files of this name, outermost first. */
export const projectFilesNamed = (paths: Paths, name: string): string[] =>
  foldersUpFrom(paths.cwd, paths.workspace)
    .reverse()
    .map((folder) => join(folder, name))
    .filter((file) => existsSync(file));

export function findProjectFiles(paths: Paths, dotenv: Dotenv | undefined): ProjectFile[] {
  const describe = (file: string, counts: string, detail = counts): ProjectFile => ({
    file,
    shown: [relative(paths.workspace, file), detail.trim().replace(/^/gm, '  ')].join('\n').trimEnd(),
    fingerprint: createHash('sha256').update(counts).digest('hex'),
  });
  const settings = [CONFIG, MCP_CONFIG].flatMap((name) => projectFilesNamed(paths, name));
  const files = [
    ...settings.map((file) => describe(file, contentOf(file))),
    ...filesNeedingTrust(paths).map((file) => describe(file, contentOf(file), '')),
  ];
  if (!dotenv) return files;
  const { file, values } = dotenv;
  return [...files, describe(file, JSON.stringify(values), `sets ${Object.keys(values).join(', ')}`)];
}

/** A file that cannot be read must not stop someone who never meant to trust it. */
function contentOf(file: string): string {
  try {
    return readSettingsText(file)?.replaceAll('\r\n', '\n') ?? '';
  } catch {
    return '(cannot be read)';
  }
}

const answersFile = (paths: Paths) => join(paths.state, 'trust', `${shortHash(paths.workspace)}.json`);

/** A record that is missing or damaged only means that the user is asked again. */
function readAnswers(paths: Paths): Answers {
  try {
    return { ...JSON.parse(readFileSync(answersFile(paths), 'utf8')).files };
  } catch {
    return {};
  }
}

/** What the user answered for exactly these contents; undefined if any file is new or has changed. */
export function isTrusted(paths: Paths, files: ProjectFile[]): boolean | undefined {
  if (files.length === 0) return true;
  const answers = readAnswers(paths);
  if (files.some(({ file, fingerprint }) => answers[file]?.fingerprint !== fingerprint)) return undefined;
  return files.every(({ file }) => answers[file]?.trusted === true);
}

export function saveTrust(paths: Paths, files: ProjectFile[], trusted: boolean): void {
  const answers = readAnswers(paths);
  for (const { file, fingerprint } of files) answers[file] = { fingerprint, trusted };
  savePrivateFile(answersFile(paths), `${JSON.stringify({ version: VERSION, files: answers }, null, 2)}\n`);
}
