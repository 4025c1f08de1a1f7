import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { messageOf } from '../core/errors.ts';
import { SYSTEM_ENV } from '../shell/environment.ts';
import { readProc } from '../shell/processes.ts';
import type { Backend } from './backend.ts';
import { mountsFor } from './mounts.ts';
import { publishPorts } from './ports.ts';
import { createRelay } from './relay.ts';
import { Unavailable } from './sandbox.ts';

const INSTALLERS = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
};
/** Switches that keep ordinary users from making namespaces, with the value that does so and the one that does not. */
const SWITCHES = [
  ['kernel.apparmor_restrict_unprivileged_userns', '1', '0'],
  ['kernel.unprivileged_userns_clone', '0', '1'],
  ['user.max_user_namespaces', '0', '15000'],
] as const;

/**
 * Two levels. One long-lived bubblewrap holds the conversation's process and network namespaces, so that a command can
 * reach and signal what an earlier one started, and nothing else. Each command enters those, and gets its own view of
 * the files from a second bubblewrap, whose user namespace also keeps it out of the holder's view.
 */
export async function startBubblewrap(): Promise<Backend> {
  const bwrap = need('bwrap', 'bubblewrap');
  const nsenter = need('nsenter', 'util-linux');
  const env = need('env', 'coreutils');
  const holder = await startHolder(bwrap);
  const enter = [nsenter, `--target=${holder.pid}`, '--user', '--preserve-credentials', '--net'];
  const relay = createRelay(enter);
  const proxyListener = await relay.listen().catch((error) => {
    holder.close();
    throw new Unavailable(`The sandbox cannot be entered: ${messageOf(error)}`, namespaceFix());
  });
  const ports = publishPorts(holder.pid, relay, proxyListener);
  let failed = { remote: 0, local: 0 };

  return {
    proxyListener,
    ownLoopback: true,
    get fix() {
      return namespaceFix();
    },
    isAlive: holder.isAlive,
    confine(policy, cwd) {
      const { mounts, version } = mountsFor(policy);
      const prefix = [
        // The keyboard's signals are for the command, not for the programs that wait for it.
        ...[env, '--ignore-signal=INT,QUIT', ...enter, '--mount', '--pid', '--ipc'],
        ...[bwrap, '--unshare-user', '--cap-drop', 'ALL', '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
        ...[...mounts, '--chdir', cwd],
        ...[env, '--default-signal=INT,QUIT'],
      ];
      return { prefix, version };
    },
    publishPorts: ports.update,
    takeFailures() {
      const before = failed;
      failed = countFailures(holder.pid);
      return { remote: failed.remote > before.remote, usersPorts: failed.local > before.local ? ports.outside() : [] };
    },
    close() {
      ports.close();
      relay.close();
      proxyListener.close();
      holder.close();
    },
  };
}

/** The kernel's counters come as a row of names, then a row of values. */
function countFailures(pid: number) {
  const rows = readProc(`${pid}/net/snmp`).split('\n');
  const cells = (parity: number) => rows.flatMap((row, index) => (index % 2 === parity ? row.split(' ') : []));
  const [names, values] = [cells(0), cells(1)];
  const count = (name: string) => Number(values[names.indexOf(name)] ?? 0);
  return { remote: count('OutNoRoutes'), local: count('AttemptFails') };
}

/** When it ends, as it does with the agent, the kernel kills everything inside. */
async function startHolder(bwrap: string) {
  const args = [
    ...['--unshare-user', '--unshare-pid', '--unshare-net', '--unshare-ipc', '--die-with-parent'],
    ...['--dev-bind', '/', '/', '--proc', '/proc', '--info-fd', '3'],
    ...['/bin/sh', '-c', "trap '' INT TERM HUP; echo; read -r _"],
  ];
  const child = spawn(bwrap, args, {
    cwd: '/',
    env: SYSTEM_ENV,
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const [info, complaint] = [text(child.stdio[3] as Readable), text(child.stderr)];
  await new Promise((resolve, reject) => {
    child.stdout.once('data', resolve);
    child.once('error', reject);
    child.once('exit', async () =>
      reject(new Unavailable(`bubblewrap fails: ${(await complaint).trim()}`, namespaceFix())),
    );
  });
  const pid: number = JSON.parse(await info)['child-pid'];
  return {
    pid,
    // The namespaces go a moment before the exit is reported.
    isAlive: () => child.exitCode === null && child.signalCode === null && existsSync(`/proc/${pid}/ns/ipc`),
    close: () => void child.kill('SIGKILL'),
  };
}

const find = (program: string): string | undefined =>
  SYSTEM_ENV.PATH.split(':')
    .map((folder) => join(folder, program))
    .find(existsSync);

function need(program: string, packageName: string): string {
  const path = find(program);
  if (path) return path;
  const install = Object.entries(INSTALLERS).find(([installer]) => find(installer))?.[1];
  const fix = install ? `sudo ${install} ${packageName}` : `Install ${packageName} with your system's package manager.`;
  throw new Unavailable(`${packageName} is not installed.`, fix);
}

function namespaceFix(): string {
  const shut = SWITCHES.find(([name, value]) => readProc(`sys/${name.replace('.', '/')}`).trim() === value);
  if (shut) return `sudo sysctl -w ${shut[0]}=${shut[2]}`;
  return 'Allow user namespaces. For Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined';
}
