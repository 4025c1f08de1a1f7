import { setMaxListeners } from 'node:events';
import { entryFor } from '../core/entry.ts';
import { messageOf } from '../core/errors.ts';
import { type Content, note, text } from '../core/message.ts';
import { oneLine } from '../core/text.ts';
import type { SendOptions, TurnResult } from './handle.ts';
import { runTurn } from './loop.ts';
import { type Inbox, type Parts, setActivity, startTurn, type Turn } from './turn.ts';

/** Something that the user asked for. `typed` is how it shows while it waits. */
type Wish = { typed: string; done(result: TurnResult): void } & (
  | { kind: 'message'; content(): Promise<Content[]> }
  | { kind: 'chore'; run(turn: Turn): Promise<void> }
);

interface Options {
  /** The files that a message mentions. */
  attachments(text: string): Promise<Content[]>;
  /** Resolves to the commands that an interrupt killed, once they are dead. */
  stopped(signal: AbortSignal): Promise<string[]>;
}

const INTERRUPTED: TurnResult = { status: 'interrupted', text: 'Interrupted.', steps: 0 };

export type Conversation = ReturnType<typeof createConversation>;

/** The outer loop: takes what the user asks for in order, one turn or chore at a time. */
export function createConversation(parts: Parts, options: Options) {
  const { store } = parts;
  let queue: Wish[] = [];
  let controller: AbortController | undefined;
  let working: Promise<void> | undefined;

  function showQueue() {
    const shown = store.getState().queue;
    if (queue.length > 0 || shown.length > 0) store.dispatch({ type: 'queue', queue: queue.map((wish) => wish.typed) });
  }

  function enqueue(wish: Wish) {
    queue.push(wish);
    // A message that starts a turn has mostly been taken by then, and never shows as queued.
    if (working) showQueue();
    else setImmediate(showQueue);
    working ??= work();
  }

  async function work() {
    for (let wish = queue[0]; wish; wish = queue[0]) {
      controller = new AbortController();
      // Every job and side-by-side call of the turn listens to it.
      setMaxListeners(0, controller.signal);
      const turn = startTurn(parts, controller.signal);
      const served: Wish[] = [];
      const result = await (wish.kind === 'chore' ? doChore(turn, wish, served) : converse(turn, served));
      await report(turn, result);
      controller = undefined;
      if (queue.length === 0) store.dispatch({ type: 'activity', activity: { kind: 'idle' } });
      for (const { done } of served) done(result);
    }
    working = undefined;
  }

  function take(wanted: (wish: Wish) => boolean, served: Wish[]): Wish[] {
    const taken = queue.filter(wanted);
    queue = queue.filter((wish) => !wanted(wish));
    served.push(...taken);
    showQueue();
    return taken;
  }

  async function converse(turn: Turn, served: Wish[]): Promise<TurnResult> {
    const isMessage = (wish: Wish) => wish.kind === 'message' && !turn.signal.aborted;
    const inbox: Inbox = {
      isEmpty: () => !queue.some(isMessage),
      take: () =>
        Promise.all(
          take(isMessage, served).map(async (wish) => ({
            role: 'user' as const,
            typed: wish.typed,
            content: wish.kind === 'message' ? await wish.content() : [],
          })),
        ),
    };
    parts.limits.startTurn();
    setActivity(turn, 'thinking');
    const result = await runTurn(turn, inbox);
    // A turn that failed before it could take its message must not be started again and again.
    if (served.length === 0) for (const message of await inbox.take()) store.append(entryFor(message));
    if (result.status === 'interrupted' && served.length > 0) store.append(entryFor(note('The user interrupted.')));
    return result;
  }

  async function doChore(turn: Turn, chore: Wish & { kind: 'chore' }, served: Wish[]): Promise<TurnResult> {
    take((wish) => wish === chore, served);
    setActivity(turn, 'running');
    const result = await chore.run(turn).then(
      (): TurnResult => ({ status: 'done', text: '', steps: 0 }),
      (error): TurnResult => ({ status: 'failed', text: messageOf(error), steps: 0 }),
    );
    return turn.signal.aborted ? INTERRUPTED : result;
  }

  async function report(turn: Turn, result: TurnResult) {
    if (result.status === 'failed') store.notify('error', turn.mask(result.text));
    if (result.status === 'stopped') store.notify('warning', result.text);
    if (result.status !== 'interrupted') return;
    const killed = (await options.stopped(turn.signal)).map((command) => oneLine(command, 60));
    store.notify(
      'warning',
      killed.length > 0 ? `Stopped the turn, and killed: ${killed.join('; ')}` : 'Stopped the turn.',
    );
  }

  return {
    send: (words: string, { attached = [], shown = words }: SendOptions = {}) =>
      new Promise<TurnResult>((done) => {
        // Only what the user typed can attach a file, never the text that a command makes of it.
        const content = async () => [text(words), ...(await options.attachments(words && shown)), ...attached];
        enqueue({ kind: 'message', typed: shown, content, done });
      }),

    /** Work that must not overlap a turn, and that an interrupt stops. */
    chore: (typed: string, run: (turn: Turn) => Promise<void>) =>
      new Promise<void>((done) => enqueue({ kind: 'chore', typed, run, done: () => done() })),

    interrupt(): string[] {
      const unsent = take(() => true, []);
      for (const { done } of unsent) done(INTERRUPTED);
      controller?.abort();
      const { activity } = store.getState();
      if (controller && activity.kind !== 'idle') {
        const { step, turnStartedAt } = activity;
        store.dispatch({ type: 'activity', activity: { kind: 'stopping', step, turnStartedAt } });
      }
      return unsent.map((wish) => wish.typed);
    },

    /** Resolves once nothing is being worked on. */
    idle: async () => working,
  };
}
