import { fileSuggestion } from './completion.ts';
import { listFiles } from './files.ts';
import { matchFiles } from './match.ts';
import type { Menu } from './menu.ts';

/** The `@` menu. Each time it opens, it answers from the last list of files while a new one is made. */
export function createFileMenu(cwd: string, update: (change: (menu?: Menu) => Menu) => void) {
  let paths: string[] = [];
  let listing = false;
  /** The latest question, while the menu is open. */
  let asked: { query: string; answered: boolean } | undefined;
  let answering = Promise.resolve();

  async function answer(): Promise<void> {
    const question = asked;
    if (!question) return;
    const matches = await matchFiles(paths, question.query, () => asked === question);
    if (!matches || asked !== question) return;
    const isRepeat = question.answered;
    question.answered = true;
    update((menu) => {
      // A longer list for the same query must not move the choice from under the user.
      const chosen = isRepeat && menu?.selected ? menu.items[menu.selected]?.label : undefined;
      return {
        items: matches.map((path) => fileSuggestion(path, question.query)),
        selected: Math.max(0, matches.indexOf(chosen ?? '')),
        note: listing ? 'Looking for files…' : 'No file matches',
      };
    });
  }

  async function list(): Promise<void> {
    listing = true;
    const fresh: string[] = [];
    // The first list is searched as it grows, each time it has doubled. A later one takes over when it is whole.
    if (paths.length === 0) paths = fresh;
    let searched = 0;
    const add = (more: string[]) => {
      fresh.push(...more);
      if (paths !== fresh || fresh.length < 2 * searched) return;
      searched = fresh.length;
      void answer();
    };
    // A folder that cannot be listed has no files to offer.
    await listFiles(cwd, add).catch(() => {});
    paths = fresh;
    listing = false;
    await answer();
  }

  return {
    ask(query: string): void {
      if (!asked && !listing) void list();
      asked = { query, answered: false };
      answering = answer();
    },
    close(): void {
      asked = undefined;
    },
    /** Present while the menu shows the matches of an earlier query. */
    pending: (): Promise<void> | undefined => (asked?.answered === false ? answering : undefined),
  };
}
