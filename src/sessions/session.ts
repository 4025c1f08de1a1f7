import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readFileSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Paths } from '../config/paths.ts';
import type { Conversation } from '../core/command.ts';
import type { Entry } from '../core/entry.ts';
import { messageOf } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import type { Store } from '../store/store.ts';
import { fileFor, findSaved } from './catalogue.ts';
import { parseLog, toLine, VERSION } from './format.ts';
import { lock } from './lock.ts';

/** A conversation's place on disk. */
export interface Session {
  id: string;
  file: string;
  /** What was saved before. */
  log: Entry[];
  /** From now on, saves each of the store's entries before anything else happens. */
  record(store: Store): void;
  close(): void;
}

export function openSession(paths: Paths, wanted: Conversation): Session {
  if (wanted.kind === 'resume') return resumeSession(paths, wanted.id);
  if (wanted.kind === 'demo') return newSession(paths, []);
  if (wanted.kind === 'new') return newSession(paths, [], wanted.id);
  const { file } = findSaved(paths, wanted.id);
  return newSession(paths, parseLog(file, read(file)));
}

function newSession(paths: Paths, log: Entry[], id: string = randomUUID()): Session {
  return createSession(paths, { id, file: fileFor(paths, id), log });
}

/** Where the conversation cannot be added to, it goes on as a copy. */
function resumeSession(paths: Paths, wanted: string): Session {
  const { id, file } = findSaved(paths, wanted);
  let unlock: (() => void) | undefined;
  let obstacle = 'is open in another agent';
  try {
    unlock = lock(file);
  } catch (error) {
    obstacle = `cannot be written (${messageOf(error)})`;
  }
  try {
    const text = read(file);
    const log = parseLog(file, text);
    if (unlock) return createSession(paths, { id, file, log }, { unlock, torn: !text.endsWith('\n') });
    const copy = newSession(paths, log);
    return {
      ...copy,
      record(store) {
        copy.record(store);
        store.notify('warning', `Conversation ${id} ${obstacle}, so this is a copy of it.`);
      },
    };
  } catch (error) {
    unlock?.();
    throw error;
  }
}

const read = (file: string) => new TextDecoder().decode(readFileSync(file));

function createSession(
  paths: Paths,
  place: Pick<Session, 'id' | 'file' | 'log'>,
  existing?: { unlock(): void; torn: boolean },
): Session {
  let unlock = existing?.unlock;
  let descriptor: number | undefined;
  /** How many entries have been turned into bytes. Undefined until there is a header. */
  let count = existing && place.log.length;
  /** What a failed write left over. The next write starts with it, so that the file has no gap. */
  let unwritten = Buffer.from(existing?.torn ? '\n' : '');
  let failing = false;
  let stopRecording = () => {};

  function save(log: readonly Entry[]): void {
    const header = count === undefined ? headerFor(paths, log) : '';
    if (header === undefined) return;
    unwritten = Buffer.concat([unwritten, Buffer.from(header + log.slice(count).map(toLine).join(''))]);
    count = log.length;
    if (descriptor === undefined) {
      mkdirSync(dirname(place.file), { recursive: true, mode: 0o700 });
      unlock ??= lock(place.file);
      descriptor = openSync(place.file, 'a', 0o600);
    }
    while (unwritten.length > 0) unwritten = unwritten.subarray(writeSync(descriptor, unwritten));
  }

  function saveOrWarn(store: Store): void {
    try {
      save(store.getState().log);
      failing = false;
    } catch (error) {
      if (failing) return;
      failing = true;
      store.notify('warning', `This conversation cannot be saved for now: ${messageOf(error)}. Each step tries again.`);
    }
  }

  return {
    ...place,
    record(store) {
      stopRecording = store.onEvent((event) => event.type === 'entry' && saveOrWarn(store));
      if (!existing) saveOrWarn(store);
    },
    close() {
      stopRecording();
      if (descriptor !== undefined) closeSync(descriptor);
      unlock?.();
      descriptor = unlock = undefined;
    },
  };
}

/** A conversation is not worth a file until the user has said something. */
function headerFor(paths: Paths, log: readonly Entry[]): string | undefined {
  for (const entry of log) {
    if (entry.type !== 'message' || entry.message.role !== 'user') continue;
    const words = entry.message.typed ?? entry.message.ran?.command;
    if (words === undefined) continue;
    const createdAt = new Date().toISOString();
    return toLine({ type: 'conversation', version: VERSION, cwd: paths.cwd, createdAt, title: oneLine(words, 200) });
  }
  return undefined;
}
