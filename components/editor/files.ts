import { spawn } from 'node:child_process';

/** Past these, as in a home folder, completion makes do with the files found so far. */
const MOST_FILES = 500_000;
const LONGEST_LISTING_MS = 10_000;

/** The files and folders under a folder that .gitignore allows. Folders end in a slash. */
export async function listFiles(cwd: string, onMore: (paths: string[]) => void): Promise<void> {
  const { rgPath } = await import('@vscode/ripgrep');
  const flags = ['--files', '--null', '--hidden', '--no-config', '--no-require-git', '--glob=!.git'];
  const rg = spawn(rgPath, flags, { cwd, stdio: ['ignore', 'pipe', 'ignore'], timeout: LONGEST_LISTING_MS });
  rg.on('error', (error) => rg.stdout.destroy(error));
  const folders = new Set<string>();
  let count = 0;
  let torn = '';
  for await (const chunk of rg.stdout.setEncoding('utf8')) {
    const paths: string[] = (torn + chunk).split('\0');
    torn = paths.pop() ?? '';
    count += paths.length;
    onMore(paths.concat(paths.flatMap((path) => newFolders(path, folders))));
    if (count >= MOST_FILES) break;
  }
  rg.kill();
}

function newFolders(path: string, known: Set<string>): string[] {
  const folder = path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);
  if (folder === '' || known.has(folder)) return [];
  known.add(folder);
  return [folder, ...newFolders(folder, known)];
}
