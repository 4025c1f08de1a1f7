import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { checkAnthropic } from './model-server/anthropic-rules.ts';
import { errorBody, errorEvent, eventsFor } from './model-server/events.ts';
import { checkChat, checkResponses } from './model-server/openai-rules.ts';
import { Rejection } from './model-server/rejection.ts';
import { type Turn, turnsOf } from './model-server/turns.ts';

export type Wire = 'anthropic' | 'chat' | 'responses';

export interface ModelReply {
  thinking?: string;
  text?: string;
  /** An `input` that is a string is sent as it is, so it can be broken JSON. */
  calls?: { name: string; input?: object | string; id?: string }[];
  stop?: 'end' | 'calls' | 'length' | 'pause' | 'refusal' | 'window' | 'invalid';
  /** Characters in each delta. By default a block is one delta. */
  chunk?: number;
  /** The pause before each delta. */
  delayMs?: number;
  /** By default it follows the sizes of the request and the reply. */
  usage?: { input?: number; output?: number; cacheRead?: number };
  /** Ends the stream early: by destroying the socket, closing cleanly, sending only pings, or with an error event. */
  fault?: 'drop' | 'close' | 'stall' | 'error';
  /** How many deltas come before the fault. By default all but the last. */
  after?: number;
  /** For the `error` fault. By default the service is overloaded. */
  error?: { type: string; message: string };
}

export interface HttpFailure {
  status: number;
  message?: string;
  headers?: Record<string, string>;
  /** Replaces the wire's own error body. */
  body?: string | object;
}

/** The bytes of a stream, each piece written by itself. */
export interface RawStream {
  raw: (string | Uint8Array)[];
}

/** A string is a reply of that text. */
export type Step = string | ModelReply | HttpFailure | RawStream;
export type Script = Step[] | ((request: ModelRequest) => Step | Promise<Step>);

export interface ModelRequest {
  /** Its place in `requests`. */
  index: number;
  wire: Wire;
  path: string;
  headers: IncomingHttpHeaders;
  // biome-ignore lint/suspicious/noExplicitAny: tests look into every corner of three wire formats
  body: any;
  bytes: number;
  /** The conversation, alike on every wire. Each tool result is a turn of its own. */
  turns: Turn[];
  /** `performance.now()` when the whole request had arrived, and when the whole reply had been written. */
  at: number;
  answeredAt?: number;
  /** The client hung up before the reply's end. */
  aborted: boolean;
}

export interface Options {
  /** False turns off every check, for benchmarks. */
  strict?: boolean;
  /** In tokens of four characters. A larger request gets the wire's overflow error. */
  contextWindow?: number;
  /** Any other key gets a 401. */
  key?: string;
  /** What the list of models holds. Null for a server that has no list. */
  models?: string[] | null;
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>;

const WIRES: [string, Wire][] = [
  ['/messages', 'anthropic'],
  ['/chat/completions', 'chat'],
  ['/responses', 'responses'],
];
const CHECKS = { anthropic: checkAnthropic, chat: checkChat, responses: checkResponses };
const IMAGE_TOKENS = 1000;

/**
 * A scripted model on a loopback port; the path chooses the wire. A request that the real service would refuse gets
 * the same status, is listed in `requests`, adds its reason to `rejections`, and uses up no step of the script.
 */
export async function startModelServer(script: Script, options: Options = {}) {
  const { strict = true, contextWindow = Infinity, key, models = ['scripted-model'] } = options;
  const requests: ModelRequest[] = [];
  const rejections: string[] = [];
  let played = 0;

  async function stepFor(request: ModelRequest, tokens: number): Promise<Step> {
    try {
      if (strict) CHECKS[request.wire](request);
      if (tokens > contextWindow) throw new Rejection(overflow(request.wire, tokens, contextWindow));
      const step = Array.isArray(script) ? script[played++] : await script(request);
      if (step === undefined) throw new Rejection('The script has no reply left.');
      return step;
    } catch (error) {
      const message = error instanceof Rejection ? error.message : `The model server failed: ${error}`;
      rejections.push(message);
      return { status: error instanceof Rejection ? error.status : 400, message };
    }
  }

  const server = createServer({ noDelay: true, keepAliveTimeout: 60_000 }, async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => undefined);
    if (!bytes) return;
    const at = performance.now();
    const { headers, url: path = '' } = incoming;
    const endpoint = path.split('?')[0];
    const wire = WIRES.find(([end]) => endpoint.endsWith(end))?.[1];
    if (key && headers.authorization !== `Bearer ${key}` && headers['x-api-key'] !== key) {
      return fail(response, wire ?? 'chat', { status: 401, message: 'invalid API key' });
    }
    if (models && endpoint.endsWith('/models')) {
      const data = models.map((id) => ({ id }));
      return response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
    }
    if (!wire || incoming.method !== 'POST') return fail(response, 'chat', { status: 404, message: 'Not found' });

    const body = JSON.parse(bytes.toString());
    const request: ModelRequest = {
      index: requests.length,
      wire,
      path,
      headers,
      body,
      bytes: bytes.length,
      get turns() {
        return turnsOf(wire, body);
      },
      at,
      aborted: false,
    };
    requests.push(request);
    response.on('close', () => {
      request.aborted = !response.writableFinished;
    });
    const tokens = strict || contextWindow < Infinity ? tokensIn(body) : Math.ceil(bytes.length / 4);
    const step = await stepFor(request, tokens);
    const reply = typeof step === 'string' ? { text: step } : step;
    if ('status' in reply) fail(response, wire, reply);
    else if ('raw' in reply) await replay(response, reply);
    else await stream(response, request, reply, tokens);
    request.answeredAt = performance.now();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    rejections,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}

function tokensIn({ system, instructions, tools, messages, input }: ModelRequest['body']): number {
  const prompt = JSON.stringify([system, instructions, tools, messages, input], (name, value) =>
    name === 'source' || name === 'image_url' ? 'x'.repeat(IMAGE_TOKENS * 4) : value,
  );
  return Math.ceil(prompt.length / 4);
}

function overflow(wire: Wire, tokens: number, limit: number): string {
  if (wire === 'anthropic') return `prompt is too long: ${tokens} tokens > ${limit} maximum`;
  if (wire === 'responses') return 'Your input exceeds the context window of this model.';
  return `This model's maximum context length is ${limit} tokens. However, you requested ${tokens} tokens.`;
}

function fail(response: ServerResponse, wire: Wire, { status, message, headers, body }: HttpFailure) {
  const payload = body ?? errorBody(wire, status, message);
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof payload === 'string' ? payload : JSON.stringify(payload));
}

async function replay(response: ServerResponse, { raw }: RawStream) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const piece of raw) {
    response.write(piece);
    await setImmediate();
  }
  response.end();
}

async function stream(response: ServerResponse, request: ModelRequest, reply: ModelReply, tokens: number) {
  const events = eventsFor(request, reply, tokens);
  const deltas = events.filter((event) => event.delta);
  const cut = deltas[reply.after ?? deltas.length - 1] ?? events[events.lastIndexOf(deltas.at(-1) ?? events[0]) + 1];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of reply.fault ? events.slice(0, events.indexOf(cut)) : events) {
    if (event.delta && reply.delayMs) await setTimeout(reply.delayMs);
    if (response.destroyed) return;
    response.write(event.text);
  }
  if (reply.fault === 'drop') response.write(': bye\n\n', () => response.destroy());
  else if (reply.fault === 'error') response.end(errorEvent(request.wire, reply.error));
  else if (reply.fault !== 'stall') response.end();
  else {
    while (!response.destroyed) {
      response.write(request.wire === 'anthropic' ? 'event: ping\ndata: {"type":"ping"}\n\n' : ': ping\n\n');
      await setTimeout(20);
    }
  }
}
