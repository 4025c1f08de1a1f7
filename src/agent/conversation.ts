import { setMaxListeners } from 'node:events';
import { type Content, text } from '../core/message.ts';
import { oneLine } from '../core/text.ts';
import { addUserMessage, INTERRUPTION } from './briefing.ts';
import type { SendOptions, TurnResult } from './handle.ts';
import { runLoop } from './loop.ts';
import {
  addMessage,
  INTERRUPTED,
  type Inbox,
  type Parts,
  resultOf,
  setActivity,
  startTurn,
  type Turn,
} from './turn.ts';

/** Something that the user sent: a message for the model, or a chore such as a `!command`. */
interface Input {
  kind: 'message' | 'chore';
  /** How it shows while it waits. */
  typed: string;
  deliver(turn: Turn): Promise<void>;
  /** Hears how the turn that took it ended. */
  done(result: TurnResult): void;
}

interface Options {
  /** The files that a message mentions. */
  attachments(text: string): Promise<Content[]>;
  /** Resolves to the commands that an interrupt killed, once they are dead. */
  stopped(signal: AbortSignal): Promise<string[]>;
}

/** The outer loop. What the user sends is taken strictly in order: at the running turn's next step, or by a new turn. */
export function createConversation(parts: Parts, options: Options) {
  const { store } = parts;
  const queue: Input[] = [];
  let controller: AbortController | undefined;
  let working: Promise<void> | undefined;
  let closed = false;

  function showQueue(): void {
    if (queue.length === 0 && store.getState().queue.length === 0) return;
    store.dispatch({ type: 'queue', queue: queue.map((input) => input.typed) });
  }

  function enqueue(input: Omit<Input, 'done'>): Promise<TurnResult> {
    if (closed) return Promise.resolve(INTERRUPTED);
    return new Promise((done) => {
      queue.push({ ...input, done });
      // A message that starts a turn has mostly been taken by then, and never shows as queued.
      if (working) showQueue();
      else setImmediate(showQueue);
      working ??= work();
    });
  }

  async function work(): Promise<void> {
    for (let first = queue[0]; first; first = queue[0]) {
      controller = new AbortController();
      // Every job and side-by-side call of the turn listens to it.
      setMaxListeners(0, controller.signal);
      const turn = startTurn(parts, controller.signal);
      const inbox = inboxFor(turn);
      parts.limits.startTurn();
      setActivity(turn, first.kind === 'message' ? 'thinking' : 'running');

      const result = await (first.kind === 'message' ? converse(turn, inbox) : resultOf(turn, inbox.deliverNext()));
      await tellUser(turn, result);
      controller = undefined;
      if (queue.length === 0) store.dispatch({ type: 'activity', activity: { kind: 'idle' } });
      for (const input of inbox.taken) input.done(result);
    }
    working = undefined;
  }

  /** One turn's view of the queue. What comes after an interrupt is left for the next turn. */
  function inboxFor(turn: Turn) {
    const taken: Input[] = [];
    async function deliverNext(): Promise<void> {
      const input = queue.shift();
      if (!input) return;
      taken.push(input);
      showQueue();
      await input.deliver(turn);
    }
    const inbox: Inbox = {
      hasMessage: () => queue.some((input) => input.kind === 'message'),
      async deliver() {
        if (queue.length > 0) await parts.checkpoints.recorded();
        while (queue.length > 0 && !turn.signal.aborted) await deliverNext();
      },
    };
    return { ...inbox, deliverNext, taken };
  }

  async function converse(turn: Turn, inbox: ReturnType<typeof inboxFor>): Promise<TurnResult> {
    const result = await resultOf(turn, runLoop(turn, inbox).finally(parts.checkpoints.recorded));
    const started = inbox.taken.length > 0;
    if (turn.signal.aborted && started) addMessage(turn, INTERRUPTION);
    // A turn that failed before it could take its message must not be started again and again.
    if (!turn.signal.aborted && !started) await resultOf(turn, inbox.deliverNext());
    return result;
  }

  async function tellUser(turn: Turn, { status, text: why }: TurnResult): Promise<void> {
    if (status === 'failed') store.notify('error', why);
    if (status === 'stopped') store.notify('warning', why);
    if (status === 'interrupted') {
      const killed = (await options.stopped(turn.signal)).map((command) => oneLine(parts.mask(command), 60));
      store.notify('warning', `Stopped the turn${killed.length > 0 ? `, and killed: ${killed.join('; ')}` : '.'}`);
    }
  }

  function stopTurn(): void {
    const { activity } = store.getState();
    if (!controller || activity.kind === 'idle') return;
    controller.abort();
    const { step, turnStartedAt } = activity;
    store.dispatch({ type: 'activity', activity: { kind: 'stopping', step, turnStartedAt } });
  }

  function interrupt(): string[] {
    const unsent = queue.splice(0);
    showQueue();
    for (const input of unsent) input.done(INTERRUPTED);
    stopTurn();
    return unsent.map((input) => input.typed);
  }

  return {
    send: (words: string, { attached = [], shown: typed = words }: SendOptions = {}) =>
      enqueue({
        kind: 'message',
        typed,
        async deliver(turn) {
          // Only what the user typed can attach a file: never a command's text, nor input that was only piped in.
          const files = words ? await options.attachments(typed) : [];
          addUserMessage(turn, { role: 'user', typed, content: [text(words), ...files, ...attached] });
        },
      }),

    /** Work that must not overlap a step, and that an interrupt stops. */
    async chore(typed: string, run: (turn: Turn) => Promise<void>): Promise<void> {
      await enqueue({ kind: 'chore', typed, deliver: run });
    },

    /** Stops the running turn only: what is queued starts the next. */
    stopTurn,
    /** Also empties the queue, and returns what was in it. */
    interrupt,

    /** Interrupts, takes nothing more, and resolves once the turn has ended. */
    async close(): Promise<void> {
      closed = true;
      interrupt();
      await working;
    },
  };
}
