import { expect, test } from 'vitest';
import { startModelServer } from '../support/model-server.ts';
import { serve } from '../support/served.ts';
import { answered, KEY, setUp, user, WIRES } from './support.ts';

const IMAGE = { type: 'image', mediaType: 'image/png', data: 'aW1hZ2U=' };
const refusing = (pattern, failure) => (request) => (pattern.test(JSON.stringify(request.body)) ? failure : 'ok');

test.each([
  [{ status: 401 }, 'none', /rejected the API key from CODING_AGENT_API_KEY/],
  [{ status: 400, body: [{ error: { message: 'API key not valid.' } }] }, 'none', /rejected the API key/],
  [{ status: 400, message: 'Your credit balance is too low' }, 'none', /out of credit/],
  [{ status: 429, body: { error: { code: 'insufficient_quota', message: 'No.' } } }, 'none', /out of credit/],
  [
    { status: 429, body: { error: { details: { error_code: 'enforced_spend_limit_reached' } } } },
    'none',
    /out of credit/,
  ],
  [{ status: 429, message: 'Reduce the length or wait' }, 'retry', /limiting the rate/],
  [{ status: 404, message: 'model: claude-nope' }, 'none', /has no model .* \/model/],
  [{ status: 404 }, 'none', /check the address/],
  [{ status: 307, headers: { location: '/elsewhere' } }, 'none', /answered 307/],
  [{ status: 400, message: 'This needs 30-day data retention' }, 'none', /claude-opus-5-5/],
  [{ status: 529 }, 'retry', /overloaded/],
  [{ status: 502, body: '<html><title>Bad gateway</title><p>Long</p></html>' }, 'retry', /502 \(Bad gateway\)\.$/],
  [{ status: 500, headers: { 'x-should-retry': 'false' } }, 'none', /500/],
  [{ status: 413 }, 'compact', /too large/],
  [{ status: 400, message: 'messages.1.content.0.thinking.signature: Field required' }, 'drop-thinking', /thinking/],
  [{ status: 400, message: `odd\n\x1b[2J${KEY}` }, 'none', /\(odd \[key\]\)\.$/],
  [{ raw: ['<html>Sign in to the network</html>'] }, 'retry', /no stream of events/],
  [{ raw: ['event: message_start\ndata: {"cut\n\n'] }, 'retry', /not JSON/],
  [
    { text: 'a', fault: 'error', error: { type: 'invalid_request_error', message: 'No' } },
    'none',
    /refused the request \(No\)/,
  ],
])('%j gets one sentence, a remedy and no second request', async (step, remedy, message) => {
  for (const wire of ['anthropic', 'chat']) {
    const { ask, server } = await setUp(wire, [step]);
    await expect(ask()).rejects.toMatchObject({ remedy, message: expect.stringMatching(message) });
    expect(server.requests).toHaveLength(1);
  }
});

test('the wait that the service asks for is passed on', async () => {
  const headers = [
    { 'retry-after': '7' },
    { 'retry-after': '7', 'retry-after-ms': '250' },
    { 'retry-after': new Date(0).toUTCString() },
    {},
  ];
  const { ask } = await setUp(
    'chat',
    headers.map((sent) => ({ status: 429, headers: sent })),
  );
  for (const retryAfterMs of [7000, 250, 0, undefined]) await expect(ask()).rejects.toMatchObject({ retryAfterMs });
});

test.each(WIRES)(
  'on the %s wire a server that never answered is an error, and one that went away is retried',
  async (wire) => {
    const server = await startModelServer(['ok']);
    const [known, fresh] = [
      await setUp(wire, [], { baseUrl: server.url }),
      await setUp(wire, [], { baseUrl: server.url }),
    ];
    await known.ask();
    await server.close();
    await expect(fresh.ask()).rejects.toMatchObject({
      remedy: 'none',
      message: expect.stringMatching(/Cannot connect/),
    });
    await expect(known.ask()).rejects.toMatchObject({ remedy: 'retry' });
  },
);

test('a server that never sends its headers is given up on', async () => {
  const { ask } = await setUp('anthropic', () => new Promise(() => {}), { options: { idleTimeoutSeconds: 0.05 } });
  await expect(ask()).rejects.toMatchObject({
    remedy: 'retry',
    message: expect.stringMatching(/sent nothing for 0.05 s/),
  });
});

test('an overflow tells the size of the window', async () => {
  const heard = [];
  const options = { onModel: (model) => heard.push(model.contextWindow) };
  const { ask, connection } = await setUp('chat', [], { server: { contextWindow: 500 }, options });
  await expect(ask([user('word '.repeat(1000))])).rejects.toMatchObject({ remedy: 'compact' });
  expect([connection.model.contextWindow, heard]).toEqual([500, [500]]);
});

test('thinking from before a rewrite is refused, and the remedy is to drop it', async () => {
  const { ask } = await setUp('anthropic', [{ thinking: 'Hm.', text: 'So.' }]);
  const rewritten = [user('changed'), ...answered(await ask()), user('more')];
  await expect(ask(rewritten)).rejects.toMatchObject({ remedy: 'drop-thinking' });
});

test.each([400, 413])('a %i over an image asks to drop the images', async (status) => {
  const { ask } = await setUp('anthropic', [{ status, message: status === 400 ? 'image exceeds 5 MB' : undefined }]);
  await expect(ask([user(IMAGE)])).rejects.toMatchObject({ remedy: 'drop-images' });
});

test.each([
  [
    'anthropic',
    /eager_input_streaming|cache_control|adaptive/,
    400,
    'tools.0.eager_input_streaming: Extra inputs are not permitted',
  ],
  ['anthropic', /"max_tokens":64000/, 400, 'max_tokens must be at most 8192'],
  ['anthropic', /"max_tokens":64000/, 400, "'max_tokens' is too large: the maximum context length is 32768 tokens"],
  ['chat', /stream_options/, 422, 'Unknown field'],
  ['responses', /"summary"/, 400, 'Your organization must be verified to generate reasoning summaries.'],
  ['chat', /image_url/, 500, 'image input is not supported'],
  ['responses', /input_image/, 400, "Output of tool call should be 'Input text'"],
])('a %s server that refuses %s gets requests without it from then on', async (wire, field, status, message) => {
  const { ask, server } = await setUp(wire, refusing(field, { status, message }));
  await Promise.all([ask([user(IMAGE)]), ask([user(IMAGE)])]);
  const before = server.requests.length;
  expect(await ask([user(IMAGE)])).toMatchObject({ stop: 'end', note: undefined });
  expect(server.requests).toHaveLength(before + 1);
});

test('the user hears when requests go plain, and they do so only if that helped', async () => {
  const refusal = { status: 400, message: 'unknown field' };
  const { ask, server } = await setUp('anthropic', [refusal, refusal, refusal, 'ok']);
  await expect(ask()).rejects.toMatchObject({ remedy: 'none' });
  expect((await ask()).note).toMatch(/without cache markers/);
  expect(server.requests.map(({ body }) => Boolean(body.thinking))).toEqual([true, false, true, false]);
});

test.each([
  [{ calls: [{ name: 'add' }] }, 'reasoning_content is missing in assistant tool call message', ''],
  [
    { thinking: 'Hm.', calls: [{ name: 'add' }] },
    "'messages.2': property 'reasoning_content' is unsupported",
    undefined,
  ],
])('a server teaches whether it wants reasoning back', async (first, message, sent) => {
  const { ask, server } = await setUp('chat', [first, { status: 400, message }, 'ok']);
  await ask([user('hello'), ...answered(await ask())]);
  expect(server.requests[2].body.messages[2].reasoning_content).toBe(sent);
});

test('a redirect is not followed, so the key stays where it was meant to go', async () => {
  const elsewhere = await serve(['ok']);
  const { ask } = await setUp('chat', [{ status: 307, headers: { location: `${elsewhere.url}/v1/chat/completions` } }]);
  await expect(ask()).rejects.toThrow('307');
  expect(elsewhere.requests).toEqual([]);
});
