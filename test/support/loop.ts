import * as z from 'zod';
import { createConversation } from '../../src/agent/conversation.ts';
import { createLimits } from '../../src/agent/limits.ts';
import { createQuestions } from '../../src/agent/questions.ts';
import { openCredentials } from '../../src/config/credentials.ts';
import { connect } from '../../src/providers/connect.ts';
import { createStore } from '../../src/store/store.ts';
import { specOf } from '../../src/tools/spec.ts';
import { FAKE_KEY } from './program.ts';
import { serve } from './served.ts';

/** A tool that takes anything. Unless its name starts with "write", it changes nothing. */
export const fakeTool = (name: string, run) => ({
  name,
  description: name,
  schema: z.looseObject({}),
  effects: () => (name.startsWith('write') ? [{ kind: 'write', path: '/x' }] : []),
  run: async (input, context) => ({ content: await run(input, context) }),
});

/** The real loop, store and provider against the strict model server, with tools of the test's own. */
export async function startLoop(script, options = {}) {
  const { tools = [], maxSteps = 200, maxCost = 10, contextWindow, server: serverOptions, log, facts } = options;
  const server = await serve(script, serverOptions);
  const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: FAKE_KEY };
  const provider = connect({ contextWindow }, { env, credentials: openCredentials('/nowhere') });
  const store = createStore(
    { conversationId: 'test', cwd: '/', mode: 'auto', sandbox: 'ready', model: provider.model },
    log,
  );
  const { ask, answer } = createQuestions(store);
  const parts = {
    store,
    provider: () => provider,
    prefix: async () => ({ system: options.system ?? 'You are under test.', tools: tools.map(specOf) }),
    findTool: async (name) => tools.find((tool) => tool.name === name),
    surroundings: { facts: facts ?? (() => ({})), news: () => [], touch() {} },
    gate: {
      authorise: async () => ({ allowed: true, by: 'test', sandboxed: false }),
      isPure: async (effects) => effects.length === 0,
    },
    checkpoints: { prepare() {}, around: (_, run) => run(), async recorded() {} },
    hooks: { beforeCall: async () => ({}), afterCall: async () => undefined, beforeStop: async () => undefined },
    limits: createLimits(store, ask, { maxSteps, maxCost }),
    audit() {},
    mask: (text) => text,
    compactAt: 200_000,
  };
  const conversation = createConversation(parts, { attachments: async () => [], stopped: async () => [] });

  /** Resolves once the store's state passes the check. */
  const until = (check) =>
    new Promise<void>((resolve) => {
      if (check(store.getState())) resolve();
      store.subscribe((state) => check(state) && resolve());
    });
  /** Answers every question with the next key, and then with no. Gives the questions. */
  const answerWith = (...keys: string[]) => {
    const asked = [];
    store.onEvent((event) => {
      if (event.type !== 'asked') return;
      asked.push(event.question);
      queueMicrotask(() => answer(event.id, { key: keys.shift() ?? 'n' }));
    });
    return asked;
  };
  const entries = (type: string) => store.getState().log.filter((entry) => entry.type === type);
  const sent = (index = -1) => JSON.stringify(server.requests.at(index).body.messages);
  return { ...conversation, parts, server, store, until, answerWith, entries, sent };
}
