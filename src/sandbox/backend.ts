import type { Server } from 'node:net';
import type { PathPolicy } from '../core/permission.ts';
import type { Entrance } from '../shell/confinement.ts';

export interface Failures {
  /** Whether one was to another machine. Undefined where the system does not say. */
  remote?: boolean;
  /** If one was to loopback, the ports on which the user's own servers listen. */
  usersPorts: number[];
}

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
  /** The connections that failed since the last call. */
  takeFailures(): Failures;
  close(): void;
}
