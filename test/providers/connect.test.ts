import { describe, expect, test, vi } from 'vitest';
import { UsageError } from '../../src/core/errors.ts';
import { connect } from '../../src/providers/connect.ts';
import { keyValues, MissingKey } from '../../src/providers/keys.ts';
import { lookUp } from '../../src/providers/prices.ts';
import { SERVICES } from '../../src/providers/services.ts';
import { serve } from '../support/served.ts';
import { answered, ask, KEY, setUp, sources, user } from './support.ts';

const HOSTED = SERVICES.filter((service) => service.keyVariables.length);
const ALL_KEYS = Object.fromEntries(HOSTED.map(({ name, keyVariables }) => [keyVariables[0], `key-of-${name}`]));

describe('choosing', () => {
  test.each(HOSTED)('a key for $label alone is enough, and its default model has a price', async (service) => {
    const given = sources({ [service.keyVariables[0]]: ` ${KEY}\n` });
    const connection = connect({}, given);
    expect(connection.endpoint).toMatchObject({ url: service.url, key: { value: KEY } });
    await connection.warm();
    expect(connection.model).toMatchObject({ id: service.defaultModel, priced: true });
    expect(connect({ model: connection.model.name }, sources(ALL_KEYS)).endpoint.key.value).toBe(
      `key-of-${service.name}`,
    );
  });

  test.each([
    [{}, 'https://api.anthropic.com', 'claude-opus-5-6'],
    [{ model: 'anthropic/claude-haiku-5-5' }, 'https://api.anthropic.com', 'claude-haiku-5-5'],
    [{ model: 'groq/openai/gpt-oss-20b' }, 'https://api.groq.com/openai/v1', 'openai/gpt-oss-20b'],
    [{ model: 'ollama/qwen3:8b' }, 'http://127.0.0.1:11434/v1', 'qwen3:8b'],
    [{ model: 'openai/gpt-oss-120b', baseUrl: 'http://box:1' }, 'http://box:1/v1', 'openai/gpt-oss-120b'],
    [{ model: 'm', baseUrl: 'http://box/api/chat/completions/' }, 'http://box/api', 'm'],
    [{ api: 'anthropic', baseUrl: 'http://box/v1/' }, 'http://box', 'claude-opus-5-6'],
  ])('%j leads to %s', (choice, url, id) => {
    expect(connect(choice, sources(ALL_KEYS))).toMatchObject({ endpoint: { url }, model: { id } });
  });

  test.each([
    [{ model: 'nope/x' }, {}, /"nope" is not a known service/],
    [{ model: 'ollama' }, {}, /-m ollama\/MODEL/],
    [{ baseUrl: 'localhost:8080', model: 'm' }, {}, /must start with http/],
    [{ baseUrl: 'http://box' }, {}, /Name the model/],
    [{ api: 'chat' }, {}, /Add --base-url/],
    [{ effort: 'lots' }, {}, /not an effort/],
    [{}, { ANTHROPIC_API_KEY: 'sk-“quoted”' }, /ANTHROPIC_API_KEY holds/],
    [{}, { HTTPS_PROXY: 'socks5://box' }, /HTTPS_PROXY must be/],
  ])('%j with %j is wrong usage', (choice, env, message) => {
    const attempt = () => connect(choice, sources({ ...ALL_KEYS, ...env }));
    expect(attempt).toThrow(UsageError);
    expect(attempt).toThrow(message);
  });

  test('a missing key names its variable', () => {
    expect(() => connect({}, sources({ ANTHROPIC_API_KEY: ' ' }))).toThrow(MissingKey);
    expect(() => connect({ model: 'gpt-6-luna' }, sources({ ANTHROPIC_API_KEY: KEY }))).toThrow('OPENAI_API_KEY');
  });
});

describe('keys', () => {
  test.each(['anthropic', 'chat'])('nothing meant for a service goes to a base URL on the %s wire', async (api) => {
    const env = {
      ...ALL_KEYS,
      ANTHROPIC_CUSTOM_HEADERS: 'x-a: key-of-a',
      OPENAI_CUSTOM_HEADERS: 'x-b: key-of-b',
      OPENAI_ORG_ID: 'key-of-c',
    };
    // The SDKs read the process's own environment.
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const given = sources(env);
    await given.credentials.save('anthropic', 'key-of-saved');
    const server = await serve(['ok']);
    await ask(connect({ api, baseUrl: `${server.url}?api-version=1`, model: 'm' }, given)).finally(vi.unstubAllEnvs);
    expect(JSON.stringify(server.requests[0].headers)).not.toMatch(/key-of|authorization/);
    expect(server.requests[0].path).toMatch(/^\/v1\/[a-z/]+\?api-version=1$/);
  });

  test('requests that run side by side each arrive whole', async () => {
    const server = await serve(() => 'ok');
    const connection = connect({}, sources({ ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: KEY }));
    const say = (letter) => ask(connection, [user(letter.repeat(1000))]);
    await say('a');
    await Promise.all([...'bcd'].map(say));
    const heard = server.requests.map(({ turns }) => turns.at(-1).text).sort();
    expect(heard).toEqual([...'abcd'].map((letter) => letter.repeat(1000)));
  });

  test('a custom header replaces the usual one of that name, in any letter case', async () => {
    const server = await serve(['ok']);
    const custom = 'Authorization: Basic mine\r\nUser-Agent: mine';
    const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: KEY, ANTHROPIC_CUSTOM_HEADERS: custom };
    await ask(connect({}, sources(env)));
    expect(server.requests[0].headers).toMatchObject({ authorization: 'Basic mine', 'user-agent': 'mine' });
  });

  test('ANTHROPIC_BASE_URL gets the whole name, the token and the custom headers, but no saved key', async () => {
    const server = await serve(['ok']);
    const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_CUSTOM_HEADERS: 'X-Team: a' };
    const saved = sources(env);
    await saved.credentials.save('anthropic', KEY);
    expect(() => connect({}, saved)).toThrow(MissingKey);

    await ask(
      connect({ model: 'openai/gpt-oss-120b' }, sources({ ...env, ...ALL_KEYS, ANTHROPIC_AUTH_TOKEN: 'token' })),
    );
    expect(server.requests[0]).toMatchObject({
      body: { model: 'openai/gpt-oss-120b' },
      headers: {
        authorization: 'Bearer token',
        'x-api-key': 'token',
        'x-team': 'a',
        'anthropic-version': '2023-06-01',
      },
    });
  });

  test('OPENAI_BASE_URL takes the key with it', async () => {
    const server = await serve(['a', 'b'], { key: KEY });
    const given = sources({ OPENAI_BASE_URL: `${server.url}/v1`, OPENAI_API_KEY: KEY });
    await ask(connect({}, given));
    await ask(connect({ model: 'qwen3' }, given));
    expect(server.requests.map(({ wire }) => wire)).toEqual(['responses', 'chat']);
  });

  test('a key in the environment wins over a saved one, and both are known for masking', async () => {
    const given = sources({ GROQ_API_KEY: KEY, CODING_AGENT_API_KEY: 'none' });
    await given.credentials.save('groq', 'saved-for-groq');
    await given.credentials.save('anthropic', 'saved-for-anthropic');
    expect(connect({}, given).endpoint.key).toEqual({ value: KEY, source: 'GROQ_API_KEY' });
    expect(keyValues(given)).toEqual([KEY, 'saved-for-groq', 'saved-for-anthropic']);
  });
});

describe('what follows the model', () => {
  const adaptive = { type: 'adaptive', display: 'summarized' };
  test.each([
    ['claude-opus-5-6', undefined, adaptive, undefined],
    ['claude-fable-5-2', 'max', adaptive, 'max'],
    ['claude-sonnet-5-5', 'none', adaptive, 'low'],
    ['claude-sonnet-4-6', 'xhigh', adaptive, 'high'],
    ['claude-opus-4-5', 'max', { type: 'enabled', budget_tokens: 30_000 }, 'high'],
    ['claude-haiku-4-5-20251001', 'low', { type: 'enabled', budget_tokens: 2048 }, undefined],
    ['kimi-k3', 'medium', undefined, 'low'],
    ['kimi-k2.6', 'high', undefined, undefined],
    ['glm-5.3', 'xhigh', undefined, 'high'],
    ['deepseek-flash', 'medium', undefined, 'low'],
    ['grok-4.7', 'max', undefined, 'xhigh'],
    ['mistral-medium-latest', 'max', undefined, 'high'],
  ])('%s at effort %s gets only the thinking and effort that it takes', async (model, effort, thinking, sent) => {
    const { ask, server } = await setUp('anthropic', ['ok'], { model, effort });
    await ask();
    const [{ body }] = server.requests;
    expect([server.requests.length, body.thinking, body.output_config?.effort]).toEqual([1, thinking, sent]);
    expect(/cache_control|eager_input/.test(JSON.stringify(body))).toBe(model.startsWith('claude'));
  });

  test.each([
    ['anthropic', 3],
    ['chat', 2],
  ])("on the %s wire Claude's cache markers move on, and nothing else changes", async (wire, markers) => {
    const step = { thinking: 'Hm.', calls: [{ name: 'add' }] };
    const { ask, server } = await setUp(wire, () => step, { model: 'claude-opus-5-6' });
    const messages = [user('hello')];
    for (let count = 0; count < 4; count++) messages.push(...answered(await ask(messages)));
    const [before, last] = server.requests.slice(-2).map(({ body }) => body);
    const bare = (value) => JSON.stringify(value, (key, inner) => (key === 'cache_control' ? undefined : inner));
    expect(JSON.stringify(last).match(/cache_control/g)).toHaveLength(markers);
    expect(last.messages.at(-1).content.at(-1).cache_control).toEqual({ type: 'ephemeral' });
    expect(bare({ ...last, messages: last.messages.slice(0, -2) })).toBe(bare(before));
  });

  test('a known model has a cost, and an unknown one has none, which is not zero', async () => {
    const script = () => ({ text: 'a', usage: { input: 1e6, output: 1e6, cacheRead: 1e6 } });
    expect((await (await setUp('anthropic', script)).ask()).costUsd).toBeCloseTo(24.2);
    expect((await (await setUp('anthropic', script, { model: 'claude-fable-5-2' })).ask()).costUsd).toBeCloseTo(48.2);
    expect((await (await setUp('chat', script)).ask()).costUsd).toBeNull();
  });

  test('the price list knows tiers, and prices a model only at its own service', async () => {
    const { pricing } = await lookUp('https://api.anthropic.com', 'claude-haiku-5-5');
    expect(pricing({ input: 50_000, output: 0, cacheRead: 10_000, cacheWrite: 0 })).toBeCloseTo(0.0051, 6);
    expect(pricing({ input: 1e6, output: 0, cacheRead: 0, cacheWrite: 1e6 })).toBeCloseTo(1.125, 6);
    expect(await lookUp('https://gateway.example/v1', 'deepseek-v4-pro')).toBeUndefined();
  });
});
