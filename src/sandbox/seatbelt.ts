import { once } from 'node:events';
import { createServer } from 'node:net';
import type { PathPolicy } from '../core/permission.ts';
import type { Backend } from './backend.ts';
import { foldersToPin, layersOf } from './mounts.ts';

/** The services that ordinary programs ask about users, logging, certificates and file changes. None starts a program. */
const SERVICES = [
  'com.apple.system.opendirectoryd.libinfo',
  'com.apple.system.opendirectoryd.membership',
  'com.apple.system.notification_center',
  'com.apple.system.logger',
  'com.apple.logd',
  'com.apple.bsd.dirhelper',
  'com.apple.trustd.agent',
  'com.apple.FSEvents',
  'com.apple.SystemConfiguration.configd',
];

const BASE = `(version 1)
(deny default)
(allow process-exec process-fork process-info* signal sysctl-read user-preference-read)
(allow ipc-posix-sem ipc-posix-shm pseudo-tty system-socket file-read*)
(allow mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(' ')})
(allow file-write* file-ioctl (regex #"^/dev/(null|zero|tty|ptmx|dtracehelper|fd/[0-9]+|ttys[0-9]+)$"))
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))`;

/** The arguments of `sandbox-exec`. The last rule that matches wins. Paths go in as parameters, so none needs quoting. */
export function seatbeltArguments(policy: PathPolicy, tempDir: string): string[] {
  const parameters: string[] = [];
  const name = (path: string) => `(param "P${parameters.push(path) - 1}")`;
  const layers = layersOf(policy);
  const rules = layers.map(({ path, access }) => {
    const where = `(subpath ${name(path)})`;
    // Metadata stays readable, or a visible folder inside a hidden one could not be reached.
    const read = `(${access === 'none' ? 'deny' : 'allow'} file-read-data ${where})`;
    return `${read} (${access === 'write' ? 'allow' : 'deny'} file-write* ${where})`;
  });
  const pins = foldersToPin(layers).map((folder) => `(deny file-write-unlink (literal ${name(folder)}))`);
  const ownSockets = `(allow network-bind network-inbound network-outbound (subpath ${name(tempDir)}))`;
  const profile = [BASE, ...rules, ...pins, ownSockets].join('\n');
  return ['-p', profile, ...parameters.flatMap((path, index) => ['-D', `P${index}=${path}`])];
}

/** macOS has no namespaces: commands share the user's loopback, so their servers need no publishing. */
export async function startSeatbelt(tempDir: string): Promise<Backend> {
  const proxyListener = createServer();
  await once(proxyListener.listen(0, '127.0.0.1'), 'listening');
  return {
    proxyListener,
    ownLoopback: false,
    fix: 'Start the agent outside any other sandbox: sandbox-exec cannot be nested.',
    isAlive: () => true,
    confine: (policy) => ({ prefix: ['/usr/bin/sandbox-exec', ...seatbeltArguments(policy, tempDir), '/usr/bin/env'] }),
    publishPorts: async () => [],
    takeFailures: () => ({ usersPorts: [] }),
    close: () => void proxyListener.close(),
  };
}
