import { spawn } from 'node:child_process';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { printable } from '../../src/core/text.ts';

/** Past these, as in a home folder, completion makes do with the files found so far. */
const MOST_FILES = 500_000;
const LONGEST_LISTING_MS = 10_000;
/** Searching gives way to typing after each batch. */
const BATCH = 10_000;
/** How many matches are worth the full ranking. */
const SHORTLIST = 300;
const MOST_RESULTS = 50;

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

/**
 * The best fuzzy matches. Ranking every path of a large repository is too slow, so regular expressions make
 * a shortlist first. Resolves to undefined as soon as the answer is no longer wanted.
 */
export async function matchFiles(paths: string[], query: string, wanted: () => boolean): Promise<string[] | undefined> {
  const { default: fuzzysort } = await import('fuzzysort');
  const letters = [...query].map((letter) => letter.replace(/[\\^$.*+?()[\]{}|-]/, '\\$&'));
  // Each letter can match in only one place, so no path makes this backtrack far.
  const inOrder = new RegExp(`^${letters.map((letter) => `[^${letter}]*${letter}`).join('')}`, 'i');
  const together = new RegExp(letters.join(''), 'i');
  const startsName = new RegExp(`(?:^|/)${letters.join('')}[^/]*/?$`, 'i');
  const tiers = [new Shortest(), new Shortest(), new Shortest()] as const;

  for (let start = 0; start < paths.length; start += BATCH) {
    if (start > 0) await nextTurn();
    if (!wanted()) return undefined;
    for (const path of paths.slice(start, start + BATCH)) {
      if (tiers[0].wants(path) && startsName.test(path)) tiers[0].add(path);
      else if (tiers[1].wants(path) && together.test(path)) tiers[1].add(path);
      else if (tiers[2].wants(path) && inOrder.test(path)) tiers[2].add(path);
    }
  }

  const [named, ...others] = tiers.map((tier) => tier.best().filter(canBeMentioned));
  const ranked = fuzzysort.go(query, others.flat(), { limit: MOST_RESULTS, threshold: 0 });
  fuzzysort.cleanup();
  return [...new Set([...(named ?? []), ...ranked.map((result) => result.target)])].slice(0, MOST_RESULTS);
}

const canBeMentioned = (path: string) => printable(path) === path && !/["\n]/.test(path);

/** Keeps the shortest paths that it is given. */
class Shortest {
  #paths: string[] = [];
  #longest = Number.POSITIVE_INFINITY;

  wants(path: string): boolean {
    return path.length < this.#longest;
  }

  add(path: string): void {
    if (this.#paths.push(path) < 2 * SHORTLIST) return;
    this.#paths = this.best();
    this.#longest = this.#paths.at(-1)?.length ?? 0;
  }

  best(): string[] {
    return this.#paths.sort((a, b) => a.length - b.length || (a < b ? -1 : 1)).slice(0, SHORTLIST);
  }
}
