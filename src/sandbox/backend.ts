import type { Server } from 'node:net';
import type { PathPolicy } from '../core/permission.ts';
import type { Entrance } from '../shell/confinement.ts';

/** One system's way to confine commands. */
export interface Backend {
  /** Listens on the loopback that commands see. */
  proxyListener: Server;
  /** Whether the user's own loopback servers are out of reach. */
  ownLoopback: boolean;
  /** What the user can do should the proof fail. */
  fix: string;
  isAlive(): boolean;
  /** What to put before a program. The prefix ends in `env`, so variables may follow. */
  confine(policy: PathPolicy, cwd: string): Omit<Entrance, 'env'>;
  /** Lets the user's browser reach the servers that commands run. Returns the ports that are already taken outside. */
  publishPorts(): Promise<number[]>;
  /** How many connections have failed so far, where the system counts them. */
  failedConnections(): number | undefined;
  close(): void;
}
