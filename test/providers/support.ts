import { openCredentials } from '../../src/config/credentials.ts';
import { text } from '../../src/core/message.ts';
import { connect } from '../../src/providers/connect.ts';
import type { Script } from '../support/model-server.ts';
import { scratch } from '../support/scratch.ts';
import { serve } from '../support/served.ts';

export const WIRES = ['anthropic', 'chat', 'responses'] as const;
export const KEY = 'sk-test-0123456789';
export const TOOLS = [{ name: 'add', description: 'Adds.', parameters: { type: 'object', properties: {} } }];
const MODELS = { anthropic: 'claude-opus-5-6', chat: 'some-model', responses: 'gpt-6.1-sol' };

export const sources = (env = {}) => ({ env, credentials: openCredentials(scratch()) });

/** A connection to a scripted server. `ask` sends one request, and the deltas gather in `deltas`. */
export async function setUp(api, script: Script, { server: serverOptions = {}, options = {}, ...choice } = {}) {
  const server = await serve(script, serverOptions);
  const connection = connect(
    { api, baseUrl: server.url, model: MODELS[api], ...choice },
    { ...sources({ CODING_AGENT_API_KEY: KEY }), ...options },
  );
  const deltas = [];
  return { server, connection, deltas, ask: (messages?, rest?) => ask(connection, messages, { deltas, ...rest }) };
}

export function ask(provider, messages = [user('hello')], options = {}) {
  const {
    deltas = [],
    signal = new AbortController().signal,
    onDelta = (delta) => deltas.push(delta),
    ...rest
  } = options;
  return provider.reply({ system: 'Be brief.', tools: TOOLS, messages, ...rest }, { signal, onDelta });
}

export const user = (...content) => ({
  role: 'user',
  content: content.map((part) => (typeof part === 'string' ? text(part) : part)),
});

export const result = (callId, ...content) => ({ ...user(...content), role: 'result', callId, outcome: 'ok' });

/** The reply as a message, and a result for each of its calls. */
export const answered = ({ parts, origin }, ...content) => [
  { role: 'assistant', parts, origin },
  ...parts.filter((part) => part.type === 'call').map((call) => result(call.id, ...(content.length ? content : ['5']))),
];

export const joined = (parts, type) =>
  parts
    .filter((part) => part.type === type)
    .map((part) => part.text)
    .join('');

export const callsOf = (reply) => reply.parts.filter((part) => part.type === 'call');

/** A chat stream of these deltas. */
export const chatStream = (deltas, finish_reason = 'tool_calls', usage?) => ({
  raw: [
    ...[...deltas.map((delta) => ({ choices: [{ delta }] })), { choices: [{ delta: {}, finish_reason }], usage }].map(
      (chunk) => `data: ${JSON.stringify(chunk)}\n\n`,
    ),
    'data: [DONE]\n\n',
  ],
});
