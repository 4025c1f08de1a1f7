import { existsSync } from 'node:fs';
import type { PathPolicy } from '../core/permission.ts';
import type { CallResult } from '../shell/confinement.ts';
import type { Failures } from './backend.ts';

export interface Circumstances {
  policy: PathPolicy;
  home: string | undefined;
  refusedHosts: string[];
  failures: Failures;
  takenPorts: number[];
  /** Protected paths that a command created, and that were moved aside. */
  undone: string[];
}

const WRITE_FAILED = /read-only file system|EROFS|resource busy|EBUSY|operation not permitted|EPERM/i;
const NO_ROUTE = /network is unreachable|ENETUNREACH/i;
const NO_DNS = /could(?: not|n't) resolve|failure in name resolution|EAI_AGAIN|ENOTFOUND/i;
const SOCKET_FAILED =
  /\.sock\b|\.s\.PGSQL|docker daemon|connect to (?:the )?bus|authentication agent|error connecting to|open display/i;
const PRIVILEGE_FAILED = /no new privileges|must be owned by uid 0|sudo: .*(?:uid|sudoers)/i;
const WAY_OUT = 'If the task needs it, run the command again with unsandboxed: true, which asks the user.';

/** Tells the model what the sandbox blocked and why. The kernel does not say, so much of it is read from the output. */
export function explain({ command, output, failed }: CallResult, found: Circumstances): string[] {
  const { policy, refusedHosts, failures } = found;
  const text = `${command}\n${output}`;
  const uncovered = policy.visible
    .reduce((rest, path) => rest.replaceAll(path, ''), text)
    .replace(/\$\{?HOME\}?/g, '~');
  const hidden = policy.hidden.filter(
    (path) => spellings(path, found.home).some((it) => uncovered.includes(it)) && existsSync(path),
  );

  // A refused connection is most often the model's own server, not yet up, which the sandbox has no part in.
  const usersPort = failures.usersPorts.find((port) => new RegExp(`\\b${port}\\b`).test(text));

  const blocked = [
    WRITE_FAILED.test(output) &&
      (failed || /read-only file system/i.test(output)) &&
      "Commands can write only to the workspace, /tmp and $TMPDIR; git's hooks and config and the agent's settings are read-only.",
    hidden.length > 0 && `${hidden.join(', ')} may hold secrets, and is hidden.`,
    found.undone.length > 0 && `${found.undone.join(', ')} is protected, and was moved aside.`,
    refusedHosts.length === 0 &&
      (failed ? failures.remote || NO_DNS.test(output) : failures.remote && NO_ROUTE.test(output)) &&
      'Other machines can be reached only by HTTP(S) through $HTTPS_PROXY, not by ssh, DNS or a direct connection.',
    usersPort && `The server on port ${usersPort} is the user's own, and out of reach.`,
    failed && SOCKET_FAILED.test(output) && "The user's Unix sockets (Docker, ssh-agent, databases) are out of reach.",
    failed && PRIVILEGE_FAILED.test(output) && 'Commands cannot gain privileges.',
  ].filter(Boolean);

  return [
    blocked.length > 0 && `${blocked.join(' ')} ${WAY_OUT}`,
    refusedHosts.length > 0 &&
      `A connection to ${refusedHosts.slice(0, 5).join(', ')} was not allowed. Do not work around that.`,
    found.takenPorts.length > 0 &&
      `Port ${found.takenPorts.join(', ')} is taken on the user's machine, so their browser will not reach this server. Use another port.`,
  ].flatMap((note) => (note ? `Sandbox: ${note}` : []));
}

const spellings = (path: string, home: string | undefined): string[] =>
  home ? [path, path.replace(`${home}/`, '~/')] : [path];
