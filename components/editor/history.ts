import { appendFileSync, mkdirSync } from 'node:fs';
import { readFile, rename, stat } from 'node:fs/promises';
import { dirname } from 'node:path';

const VERSION = 1;
/** A full file becomes the older of two, which bounds the history without ever rewriting what another agent appends to. */
const FULL_BYTES = 1_000_000;
/** A longer message can be recalled in this run only. */
const LONGEST_SAVED = 100_000;

export interface History {
  /** Oldest first, each text once. */
  entries(): string[];
  /** Reads what earlier runs saved, once. */
  load(): Promise<void>;
  add(text: string, options: { save: boolean }): void;
}

/** History is a convenience, so a file that cannot be read or written never stops a message. */
export function createHistory(file: string): History {
  const olderFile = `${file}.1`;
  let entries: string[] = [];
  let loading: Promise<void> | undefined;

  async function load() {
    const saved = [...(await read(olderFile)), ...(await read(file))];
    entries = latestOfEach([...saved, ...entries]);
    if ((await stat(file)).size > FULL_BYTES) await rename(file, olderFile);
  }

  return {
    entries: () => entries,
    load: () => {
      loading ??= load().catch(() => {});
      return loading;
    },
    add(text, { save }) {
      entries = latestOfEach([...entries, text]);
      if (!save || text.length > LONGEST_SAVED) return;
      try {
        mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
        // One append is one write, and its leading newline ends any line that a crash left torn.
        appendFileSync(file, `\n${JSON.stringify({ version: VERSION, text })}`, { mode: 0o600 });
      } catch {}
    },
  };
}

const latestOfEach = (texts: string[]) => [...new Set(texts.toReversed())].reverse();

async function read(file: string): Promise<string[]> {
  const content = await readFile(file, 'utf8').catch(() => '');
  return content.split('\n').flatMap((line) => {
    try {
      const { text } = JSON.parse(line.trim() || '{}');
      return typeof text === 'string' ? [text] : [];
    } catch {
      return [];
    }
  });
}
