import type { Client, Prompt, Tool } from '@modelcontextprotocol/client';
import { orAbort } from '../agent/abort.ts';
import type { Env, Paths } from '../config/paths.ts';
import { codeOf, messageOf } from '../core/errors.ts';
import { oneLine, plural, printable } from '../core/text.ts';
import { byFullName } from './names.ts';
import type { Account } from './oauth.ts';
import type { ServerEntry } from './settings.ts';

const CONNECT_MS = 30_000;
const LOG_LIMIT = 4000;

export interface Surroundings {
  paths: Paths;
  /** What a server's program inherits. */
  env: Env;
  /** The server has stopped being usable. */
  onTrouble(server: Server): void;
}

/** One MCP server, through all of its connections. It starts connecting when it is made. */
export class Server {
  status: 'connecting' | 'connected' | 'failed' | 'needs sign-in' = 'connecting';
  /** The end of what its program wrote to stderr. */
  log = '';
  /** By full name. They outlast a crash, so that a call can start the server again. */
  tools = new Map<string, Tool>();
  prompts = new Map<string, Prompt>();
  instructions = '';
  /** Resolves when the latest attempt to connect is over, however it went. */
  settled: Promise<void> = Promise.resolve();
  private cause = '';
  private client?: Client;
  private account?: Account;
  private connection = new AbortController();
  private readonly life = new AbortController();

  constructor(
    readonly entry: ServerEntry,
    private readonly surroundings: Surroundings,
  ) {
    this.reconnect();
  }

  get name(): string {
    return this.entry.name;
  }

  get summary(): string {
    if (this.status === 'connected') return `connected, ${plural(this.tools.size, 'tool')}`;
    return this.status === 'failed' ? `failed: ${this.cause}` : this.status;
  }

  reconnect(): Promise<void> {
    const gone = this.disconnect();
    if (this.life.signal.aborted) return gone;
    const connection = new AbortController();
    this.connection = connection;
    this.status = 'connecting';
    this.settled = gone.then(() => this.connect(connection.signal));
    return this.settled;
  }

  /** Makes a request. A server that was lost is connected again first. */
  async use<T>(request: (client: Client) => Promise<T>, signal: AbortSignal, mayRetry = true): Promise<T> {
    if (this.status === 'failed' || this.status === 'needs sign-in') this.reconnect();
    while (this.status === 'connecting' && !this.life.signal.aborted) await orAbort(this.settled, signal);
    const { client } = this;
    if (!client) throw this.unusable();
    try {
      return await request(client);
    } catch (error) {
      const { statusOf } = await import('./connect.ts');
      // A server that has forgotten the session has not run the request, so it is safe to make again.
      if (mayRetry && client.transport?.sessionId && [400, 404].includes(statusOf(error) ?? 0)) {
        if (client === this.client) this.reconnect();
        return this.use(request, signal, false);
      }
      if (this.account?.wantsSignIn(error)) this.fail(error);
      throw this.status === 'connected' ? new Error(explain(error)) : this.unusable();
    }
  }

  /** `visit` takes the user to the sign-in page. */
  async signIn(visit: (page: URL) => void): Promise<void> {
    await this.settled;
    if (!this.account) throw new Error(`${this.name} has nothing to sign in to.`);
    await this.account.signIn(visit, this.life.signal).catch((error) => {
      throw new Error(`Cannot sign in to ${this.name}: ${explain(error)}`);
    });
    await this.reconnect();
  }

  async signOut(): Promise<void> {
    await this.settled;
    this.account?.signOut();
    await this.reconnect();
  }

  close(): Promise<void> {
    this.life.abort();
    return this.disconnect();
  }

  private async disconnect(): Promise<void> {
    const { client, settled } = this;
    this.client = undefined;
    this.connection.abort();
    await Promise.all([settled, client?.close()]);
  }

  private async connect(ended: AbortSignal): Promise<void> {
    const { paths, env } = this.surroundings;
    const { settings } = this.entry;
    const timeout = Number(env.MCP_TIMEOUT) > 0 ? Math.ceil(Number(env.MCP_TIMEOUT)) : CONNECT_MS;
    let client: Client | undefined;
    try {
      ended.throwIfAborted();
      this.log = '';
      const { connect } = await import('./connect.ts');
      if ('url' in settings) this.account ??= (await import('./oauth.ts')).createAccount(settings, paths, env);
      client = await connect(this.entry, {
        cwd: paths.cwd,
        env,
        account: this.account,
        signal: ended,
        timeout,
        listChanged: {
          tools: { onChanged: (_, tools) => tools && this.learn({ tools }) },
          prompts: { onChanged: (_, prompts) => prompts && this.learn({ prompts }) },
        },
        onLog: (text) => {
          this.log = printable((this.log + text).slice(-LOG_LIMIT));
        },
        onClose: (cause) => client === this.client && this.fail(cause),
      });
      const options = { signal: ended, timeout };
      // Prompts that cannot be listed are no reason to do without the tools.
      const lists = await Promise.all([client.listTools({}, options), client.listPrompts({}, options).catch(() => {})]);
      ended.throwIfAborted();
      this.learn({ tools: lists[0].tools, prompts: lists[1]?.prompts });
      this.instructions = client.getInstructions() ?? '';
      this.client = client;
      this.status = 'connected';
    } catch (error) {
      await client?.close();
      if (!ended.aborted) this.fail(error);
    }
  }

  private learn({ tools, prompts }: { tools?: Tool[]; prompts?: Prompt[] }) {
    if (tools) this.tools = byFullName(this.name, tools);
    if (prompts) this.prompts = byFullName(this.name, prompts);
  }

  private fail(error: unknown) {
    const lines = this.log.trim().split('\n');
    const said = lines.findLast((line) => /error\b/i.test(line)) ?? lines.at(-1) ?? '';
    this.status = this.account?.wantsSignIn(error) ? 'needs sign-in' : 'failed';
    this.cause = explain(error) + (said && ` (${oneLine(said, 200)})`);
    this.surroundings.onTrouble(this);
  }

  private unusable = () => new Error(`The MCP server ${this.name} ${this.summary}. The user can mend this with /mcp.`);
}

/** A host that refuses on each of its addresses gives an error with a code and no message. */
function explain(error: unknown): string {
  return oneLine(printable(messageOf(error) || String(codeOf(error))), 1000);
}
