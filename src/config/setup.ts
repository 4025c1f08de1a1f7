import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, UsageError } from '../core/errors.ts';
import { absolutePath } from '../files/paths.ts';
import { KEY_VARIABLES } from '../providers/services.ts';
import { type Credentials, openCredentials } from './credentials.ts';
import { type Dotenv, findDotenv } from './dotenv.ts';
import { readJsonFile } from './json-file.ts';
import type { Env, Paths } from './paths.ts';
import { checkSettings, type GivenSettings, mergeSettings, type Settings } from './settings.ts';
import { CONFIG, findProjectFiles, isTrusted, MCP_CONFIG, type ProjectFile, projectFilesNamed } from './trust.ts';

/** How the program was started. */
export interface Launch {
  paths: Paths;
  env: Env;
  flags: GivenSettings;
  /** `--trust`. */
  trust: boolean;
  debug: boolean;
}

type Source = GivenSettings & { file: string };

/** What the flags, the environment and the files come to. */
export interface Setup {
  settings: Settings;
  /** Each file's own settings, the weakest first. */
  sources: Source[];
  /** `trusted` is undefined until the user has been asked. */
  project: { files: ProjectFile[]; trusted: boolean | undefined };
  /** The `.env` in use. */
  dotenv?: Dotenv;
  /** A file of the project chose the model's server. */
  projectEndpoint: boolean;
  credentials: Credentials;
  /** What may be sent to the model's service. */
  serviceEnv: Env;
  /** What commands, hooks and servers get. */
  commandEnv: Env;
  warnings: string[];
}

const ENDPOINT_VARIABLES = ['ANTHROPIC_BASE_URL', 'OPENAI_BASE_URL'];
const DOTENV_VARIABLES = [...KEY_VARIABLES, ...ENDPOINT_VARIABLES, 'ANTHROPIC_MODEL'];
const SECRET_VARIABLES = [...KEY_VARIABLES, 'ANTHROPIC_CUSTOM_HEADERS', 'OPENAI_CUSTOM_HEADERS'];

export const userSettingsFile = (paths: Paths): string => join(paths.config, 'config.json');

export async function loadSetup({ paths, env, flags, trust }: Launch): Promise<Setup> {
  const credentials = openCredentials(paths.config);
  const hasKey = Object.keys(credentials.keys()).length > 0 || KEY_VARIABLES.some((name) => env[name]?.trim());
  const found = hasKey ? undefined : await findDotenv(paths, DOTENV_VARIABLES);
  const files = findProjectFiles(paths, found);
  const trusted = trust || isTrusted(paths, files);
  const dotenv = trusted ? found : undefined;

  const warnings: string[] = [];
  const ofProject = (name: string) => (trusted ? projectFilesNamed(paths, name) : []);
  const user = await readSettings(userSettingsFile(paths));
  const project = await Promise.all(ofProject(CONFIG).map((file) => readProjectSettings(file, paths, warnings)));
  const servers = await Promise.all(ofProject(MCP_CONFIG).map((file) => readServers(file, warnings)));
  const settings = mergeSettings([
    { model: dotenv?.values.ANTHROPIC_MODEL },
    user,
    ...project,
    { model: env.ANTHROPIC_MODEL || undefined },
    flags,
  ]);

  // An endpoint that the project names gets only the project's own key.
  const projectEndpoint =
    (!flags.baseUrl && project.some(({ baseUrl }) => baseUrl)) ||
    ENDPOINT_VARIABLES.some((name) => dotenv?.values[name] && !env[name]?.trim());
  const commandEnv = Object.fromEntries(Object.entries(env).filter(([name]) => !SECRET_VARIABLES.includes(name)));
  const given = Object.entries(projectEndpoint ? commandEnv : env).filter(([, value]) => value?.trim());
  return {
    settings: { ...settings, addDirs: settings.addDirs?.map((folder) => realFolder(paths, folder)) },
    sources: [user, ...servers, ...project],
    project: { files, trusted },
    dotenv,
    projectEndpoint,
    credentials,
    serviceEnv: { ...dotenv?.values, ...Object.fromEntries(given) },
    commandEnv,
    warnings,
  };
}

async function readProjectSettings(file: string, { home }: Paths, warnings: string[]): Promise<Source> {
  const { mode, addDirs, ...rest } = await readSettings(file);
  if (mode === 'yolo') warnings.push(`${file} asks for yolo mode, which only you can turn on.`);
  // The file has to mean the same from every launch folder.
  const fromProject = (folder: string) => absolutePath(folder, { cwd: resolve(file, '../..'), home });
  return { ...rest, mode: mode === 'yolo' ? undefined : mode, addDirs: addDirs?.map(fromProject) };
}

/** A broken list of servers stops nothing else. */
async function readServers(file: string, warnings: string[]): Promise<Source> {
  try {
    return { file, mcpServers: (await readJsonFile(file)).mcpServers };
  } catch (error) {
    warnings.push(messageOf(error));
    return { file };
  }
}

async function readSettings(file: string): Promise<Source> {
  const place = (path: PropertyKey[]) => (path.length > 0 ? `${file}, "${path.join('.')}"` : file);
  const value = await readJsonFile(file);
  return { ...(Object.keys(value).length > 0 && checkSettings(value, place)), file };
}

function realFolder(paths: Paths, given: string): string {
  const folder = absolutePath(given, paths);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new UsageError(`Cannot add ${given} to the workspace: there is no such folder.`);
  }
  return realpathSync(folder);
}
