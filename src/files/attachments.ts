import { existsSync } from 'node:fs';
import { messageOf } from '../core/errors.ts';
import { type Content, text } from '../core/message.ts';
import { absolutePath, type Folders } from './paths.ts';
import { readPath } from './read.ts';
import type { Seen } from './seen.ts';

const MOST_ATTACHMENTS = 20;
const LONGEST_PATH = 1024;
/** An `@` inside a word, as in an e-mail address, starts no mention. */
const MENTION = /(?<![\w@./\\-])@(?:"([^"\n]+)"|(\S+))/g;
/** Where the sentence may go on: "@a.ts," or "@a.ts's". Not inside a name, or a missing "src.old" would attach "src". */
const PUNCTUATION = /(?<=[^.])(?![/_-]|\.[\w./])[\p{P}`]|(?<=\w)\.\.\./gu;

/** What the `@path` and `@"a b"` mentions in a message name. A mention that names nothing is just text. */
export async function attachments(message: string, options: Folders & { seen?: Seen }): Promise<Content[]> {
  const paths = new Set<string>();
  for (const [, quoted, bare = ''] of message.matchAll(MENTION)) {
    const names = quoted ? [quoted] : readingsOf(bare.slice(0, LONGEST_PATH));
    const path = names.map((name) => absolutePath(name, options)).find(existsSync);
    if (path) paths.add(path);
  }
  const content: Content[] = [];
  for (const [index, path] of [...paths].entries()) {
    try {
      if (index >= MOST_ATTACHMENTS) throw new Error(`a message takes ${MOST_ATTACHMENTS} attachments.`);
      content.push(text(`Attached ${path}:`), ...(await readPath(path, { seen: options.seen })).content);
    } catch (error) {
      content.push(text(`${path} could not be attached: ${messageOf(error)}`));
    }
  }
  return content;
}

/** The word, then each start of it that punctuation ends. */
function readingsOf(word: string): string[] {
  return [word, ...[...word.matchAll(PUNCTUATION)].reverse().map(({ index }) => word.slice(0, index))];
}
