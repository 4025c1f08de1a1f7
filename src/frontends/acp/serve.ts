import { isAbsolute } from 'node:path';
import { Readable, Writable } from 'node:stream';
import {
  type AgentContext,
  agent,
  type McpServer,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type ResumeSessionRequest,
} from '@agentclientprotocol/sdk';
import { name, version } from '../../../package.json';
import type { OpenAgent } from '../../agent/handle.ts';
import { findPaths } from '../../config/paths.ts';
import type { Launch } from '../../config/setup.ts';
import type { Conversation } from '../../core/command.ts';
import { messageOf } from '../../core/errors.ts';
import { listSaved, titleOf } from '../../sessions/catalogue.ts';
import { Editor } from './editor.ts';
import { type Open, openSession, type Session } from './session.ts';

const PAGE_SIZE = 100;
const INTERNAL_ERROR = -32603;

const CAPABILITIES = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  mcpCapabilities: { http: true, sse: true },
  sessionCapabilities: { list: {}, resume: {}, close: {} },
};

type Place = Omit<ResumeSessionRequest, 'sessionId'>;

/** Serves an editor on stdin and stdout until it hangs up. Resolves to the exit code. */
export async function serveAcp(openAgent: OpenAgent, launch: Pick<Launch, 'paths' | 'env'>): Promise<number> {
  const sessions = new Map<string, Session>();
  let showsNotices = false;

  function pathsOf(cwd: string) {
    if (!isAbsolute(cwd)) throw RequestError.invalidParams(undefined, 'cwd must be an absolute path');
    return findPaths(cwd, launch.env);
  }

  function sessionOf(id: string): Session {
    const session = sessions.get(id);
    if (!session) throw RequestError.sessionNotFound(id);
    return session;
  }

  async function close(id: string) {
    const session = sessions.get(id);
    sessions.delete(id);
    await session?.close();
  }

  async function start(client: AgentContext, place: Place, conversation: Conversation): Promise<Session> {
    const { cwd } = pathsOf(place.cwd);
    const mcpServers = Object.fromEntries((place.mcpServers ?? []).map((server) => [server.name, entryOf(server)]));
    const open: Open = (wanted, listener) =>
      openAgent(wanted, { watched: false, drawn: true, listener, cwd, mcpServers });
    const session = await openSession(open, conversation, (id) => new Editor(client, id, cwd, showsNotices));
    sessions.set(session.id, session);
    setImmediate(session.begin);
    return session;
  }

  async function resume(client: AgentContext, { sessionId: id, ...place }: ResumeSessionRequest): Promise<Session> {
    if (!listSaved(pathsOf(place.cwd)).some((saved) => saved.id === id)) throw RequestError.sessionNotFound(id);
    await close(id);
    return start(client, place, { kind: 'resume', id });
  }

  function list(cwd: string, first: number) {
    const saved = listSaved(pathsOf(cwd));
    const next = first + PAGE_SIZE;
    return {
      sessions: saved.slice(first, next).map((each) => ({
        sessionId: each.id,
        cwd,
        title: titleOf(each),
        updatedAt: new Date(each.changedAt).toISOString(),
      })),
      nextCursor: next < saved.length ? String(next) : undefined,
    };
  }

  const connection = agent({ name })
    .onRequest('initialize', ({ params }) => {
      showsNotices = Boolean(params.clientCapabilities?.session?.notices);
      return { protocolVersion: PROTOCOL_VERSION, agentInfo: { name, version }, agentCapabilities: CAPABILITIES };
    })
    .onRequest('session/new', ({ client, params }) =>
      explained(async () => {
        const session = await start(client, params, { kind: 'new' });
        return { sessionId: session.id, modes: session.modes() };
      }),
    )
    .onRequest('session/load', ({ client, params }) =>
      explained(async () => {
        const session = await resume(client, params);
        session.replay();
        return { modes: session.modes() };
      }),
    )
    .onRequest('session/resume', ({ client, params }) =>
      explained(async () => ({ modes: (await resume(client, params)).modes() })),
    )
    .onRequest('session/list', ({ params }) =>
      explained(async () => list(params.cwd ?? launch.paths.cwd, Number(params.cursor ?? 0))),
    )
    .onRequest('session/close', ({ params }) => close(params.sessionId))
    .onRequest('session/set_mode', ({ params }) => sessionOf(params.sessionId).setMode(params.modeId))
    .onRequest('session/prompt', ({ params }) =>
      explained(async () => ({ stopReason: await sessionOf(params.sessionId).prompt(params.prompt) })),
    )
    .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.cancel())
    .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>));

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => connection.close());
  await connection.closed;
  await Promise.all([...sessions.keys()].map(close));
  return 0;
}

/** An editor shows an error's message, and the library would make that "Internal error". */
function explained<T>(work: () => Promise<T>): Promise<T> {
  return work().catch((error) => {
    throw error instanceof RequestError ? error : new RequestError(INTERNAL_ERROR, messageOf(error));
  });
}

/** A server of the editor's, as `.mcp.json` would have it. */
function entryOf(server: McpServer): object {
  const table = (pairs: { name: string; value: string }[]) =>
    Object.fromEntries(pairs.map((pair) => [pair.name, pair.value]));
  return 'url' in server ? { ...server, headers: table(server.headers) } : { ...server, env: table(server.env) };
}
