import { execFile } from 'node:child_process';
import { once } from 'node:events';
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import type { PathPolicy } from '../core/permission.ts';
import { SYSTEM_ENV } from '../shell/environment.ts';
import type { Backend } from './backend.ts';
import { Unavailable } from './sandbox.ts';

const TIMEOUT_MS = 10_000;

const ATTEMPTS = `
exec 2>/dev/null
echo >open/file
echo >closed/file
read -r secret <hidden/file && echo read
: <>/dev/tcp/127.0.0.1/$1 && echo connected
shift
for folder; do [ -w "$folder" ] || echo "unwritable $folder"; done
echo done`;

/** Has a sandboxed command try each thing that it must and must not be able to do. Throws unless all went as it should. */
export async function prove(backend: Backend, policy: PathPolicy, tempDir: string): Promise<void> {
  const folder = realpathSync(mkdtempSync(join(tempDir, 'proof-')));
  const at = (name: string) => join(folder, name);
  const server = createServer((socket) => socket.destroy());
  try {
    for (const name of ['open', 'closed', 'hidden']) mkdirSync(at(name));
    writeFileSync(at('hidden/file'), 'secret\n');
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const port = String((server.address() as AddressInfo).port);
    const trial = {
      ...policy,
      writable: [...policy.writable, at('open')],
      readOnly: [...policy.readOnly, folder],
      hidden: [...policy.hidden, at('hidden')],
    };
    const [file = '', ...args] = [
      ...backend.confine(trial, folder).prefix,
      'bash',
      '--norc',
      '-c',
      ATTEMPTS,
      'proof',
      port,
    ];
    const { lines, complaint } = await attempt(file, [...args, ...policy.writable.filter(canWrite)], folder);

    if (!lines.includes('done')) throw new Unavailable(`The sandbox cannot run a command: ${complaint}`, backend.fix);
    const unwritable = lines.find((line) => line.startsWith('unwritable '))?.replace('unwritable ', '');
    if (unwritable) {
      throw new Unavailable(
        `Sandboxed commands cannot write to ${unwritable}.`,
        'Run the agent as the owner of that folder.',
      );
    }
    const fault = [
      !existsSync(at('open/file')) && 'lost what a command wrote',
      existsSync(at('closed/file')) && 'let a command write to a read-only folder',
      lines.includes('read') && 'let a command read a hidden file',
      backend.ownLoopback && lines.includes('connected') && 'let a command reach the network',
    ].find(Boolean);
    if (fault) throw new Unavailable(`The sandbox ${fault}.`, backend.fix);
  } finally {
    server.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

const attempt = (file: string, args: string[], cwd: string) =>
  new Promise<{ lines: string[]; complaint: string }>((resolve) => {
    execFile(file, args, { cwd, env: SYSTEM_ENV, timeout: TIMEOUT_MS }, (error, stdout, stderr) =>
      resolve({
        lines: stdout.split('\n'),
        complaint: stderr.trim() || `it ended with ${error?.signal ?? error?.code}`,
      }),
    );
  });

function canWrite(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
