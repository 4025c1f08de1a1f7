import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { render } from 'ink-testing-library';
import { expect, onTestFinished, vi } from 'vitest';
import { App } from '../../components/App.tsx';
import { inputRouter } from '../../components/screen/keys.ts';
import { createScreen } from '../../components/screen/screen.ts';
import { uiOf } from '../../components/screen/ui.ts';
import { readInput } from '../../components/terminal/input.ts';
import type { Agent } from '../../src/agent/handle.ts';
import type { Command } from '../../src/core/command.ts';
import type { Entry } from '../../src/core/entry.ts';
import type { Part } from '../../src/core/message.ts';
import type { Outcome, View } from '../../src/core/view.ts';
import { createStore } from '../../src/store/store.ts';
import { scratch } from '../support/scratch.ts';

/** Esc as the kitty protocol sends it, which needs no wait. */
export const ESC = '\x1b[27u';

export const user = (typed: string): Entry => ({ type: 'message', message: { role: 'user', content: [], typed } });

export const reply = (...parts: (string | Part)[]): Entry => ({
  type: 'message',
  message: {
    role: 'assistant',
    parts: parts.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part)),
    origin: { service: 'test', model: 'test' },
  },
});

export const call = (id: string, name: string, input: Record<string, unknown>): Part => ({
  type: 'call',
  id,
  name,
  input,
});

export const result = (callId: string, view: View, outcome: Outcome = 'ok', ms = 5): Entry => ({
  type: 'message',
  message: { role: 'result', callId, outcome, content: [], view, ms },
});

export const numbered = (word: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}.`);

/** An agent on a real store, which notes in `did` what the screen asks of it. */
export function recordingAgent(log: Entry[] = [], commands: Command[] = []) {
  const model = { name: 'test/opus', id: 'opus', contextWindow: 1000, priced: true };
  const status = {
    conversationId: 'c',
    cwd: scratch(),
    mode: 'auto',
    sandbox: 'ready',
    branch: 'main',
    model,
  } as const;
  const store = createStore(status, log);
  const did: unknown[][] = [];
  const agent: Agent = {
    store,
    commands: () => commands,
    terminals: {
      hold: (...args) => did.push(['hold', ...args]),
      type: (...args) => did.push(['type', ...args]),
      release: (...args) => did.push(['release', ...args]),
    },
    async send(text) {
      did.push(['send', text]);
      return { status: 'done', text: '', steps: 0 };
    },
    runCommand: async (command) => void did.push(['run', command]),
    interrupt() {
      did.push(['interrupt']);
      const { queue } = store.getState();
      store.dispatch({ type: 'queue', queue: [] });
      store.dispatch({ type: 'activity', activity: { kind: 'idle' } });
      return [...queue];
    },
    answer(id, answer) {
      did.push(['answer', id, answer]);
      store.dispatch({ type: 'answered', id });
    },
    setMode: (mode) => store.dispatch({ type: 'status', status: { mode } }),
    close: async () => void did.push(['close']),
  };
  return { agent, store, did };
}

interface Options {
  log?: Entry[];
  commands?: Command[];
  /** At most 100, the width of ink-testing-library's screen. */
  columns?: number;
  rows?: number;
  open?: () => Promise<Agent>;
}

export function mount({ log, commands, columns = 100, rows = 14, open }: Options = {}) {
  const { agent, store, did } = recordingAgent(log, commands);
  const written: string[] = [];
  const { screen, stop } = createScreen(agent, {
    historyFile: join(scratch(), 'history'),
    open: open ?? (async () => agent),
    quit: () => did.push(['quit']),
    write: (codes) => written.push(codes),
    redraw: () => did.push(['redraw']),
    suspend: () => did.push(['suspend']),
    away: (task) => task(),
  });
  const ink = render(<App screen={screen} size={{ columns, rows }} />);
  const stopReading = readInput(ink.stdin as never, inputRouter(screen));
  onTestFinished(() => {
    stopReading();
    stop();
    ink.unmount();
  });

  const text = () => stripVTControlCharacters(ink.lastFrame() ?? '');
  const until = (check: () => void) => vi.waitFor(check, { interval: 2, timeout: 10_000 });
  const placeOf = (word: string) => {
    const lines = text().split('\n');
    const y = lines.findIndex((line) => line.includes(word));
    return `${(lines[y] ?? '').indexOf(word) + 1};${y + 1}`;
  };
  return {
    store,
    did,
    written,
    text,
    until,
    ui: uiOf(screen),
    styled: () => ink.lastFrame() ?? '',
    draft: () => screen.getState().composer.text(),
    type: (...chunks: string[]) => chunks.forEach(ink.stdin.write),
    sees: (shown: string | RegExp) => until(() => expect(text()).toMatch(shown)),
    lacks: (shown: string | RegExp) => until(() => expect(text()).not.toMatch(shown)),
    click: (word: string) => ink.stdin.write(`\x1b[<0;${placeOf(word)}M\x1b[<0;${placeOf(word)}m`),
    wheelUp: (word: string) => ink.stdin.write(`\x1b[<64;${placeOf(word)}M`),
    work: () => store.dispatch({ type: 'activity', activity: { kind: 'running', step: 3, turnStartedAt: Date.now() } }),
  };
}
