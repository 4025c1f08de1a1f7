import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import type { Env } from '../config/paths.ts';
import { type ProcessGroup, startGroup } from '../shell/process-group.ts';
import type { ProgramSettings } from './settings.ts';

const MESSAGE_MEGABYTES = 64;
/** How long a server may take to end by itself once its input has closed. */
const GOODBYE_MS = 200;

/**
 * The library's own transport leaves a server on our terminal, and ends only its first process, which with `npx` or
 * a shell script is not the server.
 */
export class ProgramTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the program is gone. */
  ending?: string;
  private readonly buffer = new ReadBuffer({ maxBufferSize: MESSAGE_MEGABYTES * 1e6 });
  private closing?: Promise<void>;

  static async launch(settings: ProgramSettings, cwd: string, env: Env, onLog: (text: string) => void) {
    const { command, args } = settings;
    const group = await startGroup(command, args, resolve(cwd, settings.cwd ?? ''), { ...env, ...settings.env });
    group.child.stderr.setEncoding('utf8').on('data', onLog);
    return new ProgramTransport(group);
  }

  private constructor(private readonly group: ProcessGroup) {}

  async start() {
    this.group.child.stdout.on('data', (chunk) => this.receive(chunk));
    this.group.ended.then((exit) => this.end(`it ended with ${exit}`));
  }

  async send(message: JSONRPCMessage) {
    this.group.child.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.group.child.stdin.end();
    this.closing ??= Promise.race([this.group.ended, setTimeout(GOODBYE_MS)])
      .then(this.group.kill)
      .then(() => this.onclose?.());
    return this.closing;
  }

  private end(cause: string) {
    if (!this.closing) this.ending = cause;
    this.close();
  }

  private receive(chunk: Buffer) {
    try {
      this.buffer.append(chunk);
    } catch {
      return this.end(`it sent a message of more than ${MESSAGE_MEGABYTES} MB`);
    }
    for (let message = this.next(); message !== null; message = this.next()) if (message) this.onmessage?.(message);
  }

  /** Undefined for a line that is no message, since some servers log to stdout. */
  private next() {
    try {
      return this.buffer.readMessage();
    } catch {
      return undefined;
    }
  }
}
