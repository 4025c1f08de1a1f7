import { describe, expect, test } from 'vitest';
import { costCommand } from '../../src/commands/cost.ts';
import { loginCommand } from '../../src/commands/login.ts';
import { modelCommand } from '../../src/commands/model.ts';
import { connect } from '../../src/providers/connect.ts';
import { createStore } from '../../src/store/store.ts';
import { ask, KEY, sources } from '../providers/support.ts';
import { serve } from '../support/served.ts';

/** A user who gives these answers in turn: the label to pick, or the text to type. */
function userWho(...answers) {
  const seen = [];
  return {
    seen,
    async pick(title, items) {
      seen.push({ title, labels: items.map((item) => item.label) });
      const answer = answers.shift();
      return items.find((item) => item.label === answer)?.value;
    },
    async prompt(title, options) {
      seen.push({ title, ...options });
      return answers.shift();
    },
    show: async (title, view) => void seen.push({ title, ...view }),
  };
}

async function run(command, given, ui, { argument = '', choice = {} } = {}) {
  const used = [];
  await command({ ...given, choice: () => choice, useModel: (...args) => void used.push(args) }).run(argument, ui);
  return used;
}

describe('/login', () => {
  test('asks again for a key that is refused, saves the good one, and offers the chat models', async () => {
    const server = await serve(['ok'], { key: KEY, models: ['a', 'text-embedding-3', 'claude-opus-5-6'] });
    const given = sources({ ANTHROPIC_BASE_URL: server.url });
    const ui = userWho(new URL(server.url).host, 'wrong', ` ${KEY}\n`, 'a');
    expect(await run(loginCommand, given, ui)).toEqual([[{ model: 'a' }, { save: true }]]);
    expect(ui.seen.slice(1)).toMatchObject([
      { secret: true },
      { secret: true, title: expect.stringContaining('rejected that key') },
      { labels: ['claude-opus-5-6', 'a', 'Another…'] },
    ]);
    expect(given.credentials.keys()).toEqual({ [server.url]: KEY });
    expect((await ask(connect({ model: 'a' }, given))).stop).toBe('end');
  });

  test('takes the address of a local server, and asks for no key', async () => {
    const { url } = await serve([], { models: ['qwen3:8b'] });
    const used = await run(loginCommand, sources(), userWho('Ollama', new URL(url).host, 'qwen3:8b'));
    expect(used).toEqual([[{ model: 'qwen3:8b', api: 'chat', baseUrl: `${url}/v1` }, { save: true }]]);
  });

  test("another server's key is asked for when it is wanted, and goes to that address alone", async () => {
    const { url } = await serve(['ok'], { key: KEY });
    const given = sources();
    const [[choice]] = await run(loginCommand, given, userWho('Another server', url, KEY, 'scripted-model'));
    expect((await ask(connect(choice, given))).stop).toBe('end');
    expect(connect({ ...choice, baseUrl: `${url}/other` }, given).endpoint.key).toBeUndefined();
  });

  test('where there is no list, a key is saved only after a request has worked', async () => {
    const { url } = await serve([{ status: 401 }, 'OK'], { models: null });
    const given = sources({ ANTHROPIC_BASE_URL: url });
    const logIn = () => run(loginCommand, given, userWho(new URL(url).host, KEY, 'glm-5.3'));
    await expect(logIn()).rejects.toThrow('rejected the API key');
    expect(given.credentials.keys()).toEqual({});
    expect(await logIn()).toHaveLength(1);
    expect(given.credentials.keys()).toEqual({ [url]: KEY });
  });

  test('says when a variable wins over the key just saved', async () => {
    const { url } = await serve([], { key: KEY });
    const ui = userWho(new URL(url).host, KEY, 'scripted-model');
    await run(loginCommand, sources({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'stale' }), ui);
    expect(ui.seen.at(-1).text).toContain('ANTHROPIC_API_KEY wins');
  });

  test.each([[[]], [['Groq']], [['Groq', '']], [['Another server']]])(
    'changes nothing when left after %j',
    async (answers) => {
      const given = sources();
      expect(await run(loginCommand, given, userWho(...answers))).toEqual([]);
      expect(given.credentials.keys()).toEqual({});
    },
  );
});

describe('/model', () => {
  test.each([
    [{ model: 'ollama/a' }, 'qwen3:8b', { model: 'ollama/qwen3:8b' }],
    [{ model: 'ollama/a' }, 'deepseek-r1:8b', { model: 'ollama/deepseek-r1:8b' }],
    [{ model: 'ollama/a' }, 'claude-sonnet-5-6', { model: 'claude-sonnet-5-6' }],
    [{ model: 'ollama/a' }, 'groq/openai/gpt-oss-20b', { model: 'groq/openai/gpt-oss-20b' }],
    [
      { model: 'a', baseUrl: 'http://box', api: 'chat' },
      'openai/b',
      { model: 'openai/b', baseUrl: 'http://box', api: 'chat' },
    ],
  ])('from %j, %s means %j', async (choice, argument, next) => {
    expect(await run(modelCommand, sources(), userWho(), { choice, argument })).toEqual([[next, { save: false }]]);
  });

  test("with no name it offers the server's models, and the other services that have a key", async () => {
    const [here, there] = [await serve([], { models: ['a', 'b'] }), await serve([], { models: ['gpt-6-luna'] })];
    const given = sources({ OPENAI_BASE_URL: there.url, OPENAI_API_KEY: KEY });
    const choice = { model: 'b', baseUrl: here.url };
    const pick = async (...answers) => (await run(modelCommand, given, userWho(...answers), { choice }))[0][0];
    expect(await pick(new URL(here.url).host, 'a')).toEqual({ model: 'a', baseUrl: here.url });
    expect(await pick('OpenAI', 'gpt-6-luna')).toEqual({ model: 'gpt-6-luna' });
  });

  test('with no name and no model yet, it offers the services that have a key', async () => {
    const { url } = await serve([], { models: ['gpt-6-luna'] });
    const given = sources({ OPENAI_BASE_URL: url, OPENAI_API_KEY: KEY });
    const used = await run(modelCommand, given, userWho('OpenAI', 'gpt-6-luna'), {
      choice: { model: 'claude-opus-5-6' },
    });
    expect(used[0][0]).toEqual({ model: 'gpt-6-luna' });
  });
});

test('/cost shows tokens and the hit rate, and never shows an unknown price as zero', async () => {
  const store = createStore({ model: { contextWindow: 10_000 } });
  const usage = { input: 100, cacheRead: 1500, cacheWrite: 400, output: 50 };
  const shown = async () => {
    const ui = userWho();
    await costCommand(store).run('', ui);
    return ui.seen[0].text;
  };
  store.append({ type: 'spend', usage, costUsd: null, context: 2050 });
  expect(await shown()).toMatch(/Cost +unknown.*Cache reads +1,500 .*hit rate +75%.*2,050 of 10,000/s);
  store.append({ type: 'spend', usage, costUsd: 0.0123 });
  expect(await shown()).toContain('$0.0123, and 1 request with no known price');
});
