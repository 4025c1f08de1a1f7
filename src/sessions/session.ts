import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Paths } from '../config/paths.ts';
import type { Conversation } from '../core/command.ts';
import type { Entry } from '../core/entry.ts';
import { messageOf } from '../core/errors.ts';
import type { Store } from '../store/store.ts';
import { fileFor, findSaved } from './catalogue.ts';
import { parseLog } from './format.ts';
import { lock } from './lock.ts';
import { createWriter, type Resumed } from './writer.ts';

/** A conversation's place on disk. */
export interface Session {
  id: string;
  file: string;
  /** What was saved before. */
  log: Entry[];
  /** From now on, saves each of the store's entries before the agent does anything else. */
  record(store: Store): void;
  close(): void;
}

interface Start {
  id?: string;
  file?: string;
  log?: Entry[];
  resumed?: Resumed;
  warning?: string;
}

export function openSession(paths: Paths, wanted: Conversation): Session {
  switch (wanted.kind) {
    case 'new':
      return createSession(paths, { id: wanted.id });
    case 'demo':
      return createSession(paths, {});
    case 'fork':
      return createSession(paths, { log: logIn(findSaved(paths, wanted.id).file) });
    case 'resume':
      return createSession(paths, resume(findSaved(paths, wanted.id)));
  }
}

const logIn = (file: string) => parseLog(file, readFileSync(file));

/** Where the conversation cannot be added to, it goes on as a copy. */
function resume({ id, file }: { id: string; file: string }): Start {
  const copy = (why: string) => ({ log: logIn(file), warning: `Conversation ${id} ${why}, so this is a copy of it.` });
  let unlock: (() => void) | undefined;
  try {
    unlock = lock(file);
  } catch (error) {
    return copy(`cannot be written (${messageOf(error)})`);
  }
  if (!unlock) return copy('is open in another agent');
  try {
    const bytes = readFileSync(file);
    const log = parseLog(file, bytes);
    return { id, file, log, resumed: { entries: log.length, torn: bytes.at(-1) !== 0x0a, unlock } };
  } catch (error) {
    unlock();
    throw error;
  }
}

function createSession(paths: Paths, start: Start): Session {
  const { id = randomUUID(), file = fileFor(paths, id), log = [], resumed, warning } = start;
  const writer = createWriter(file, paths.cwd, resumed);
  let recorded: Store | undefined;
  let failing = false;

  function save(): void {
    if (!recorded) return;
    try {
      writer.write(recorded.getState().log);
      failing = false;
    } catch (error) {
      if (failing) return;
      failing = true;
      recorded.notify(
        'warning',
        `This conversation cannot be saved for now: ${messageOf(error)}. Each step tries again.`,
      );
    }
  }

  return {
    id,
    file,
    log,
    record(store) {
      recorded = store;
      store.onEvent((event) => event.type === 'entry' && save());
      if (warning) store.notify('warning', warning);
      if (!resumed) save();
    },
    close() {
      // The user may have made room since the last step.
      if (failing) save();
      recorded = undefined;
      writer.close();
    },
  };
}
