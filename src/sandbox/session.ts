import { mkdirSync, realpathSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import type { Env } from '../config/paths.ts';
import type { CallResult, Entrance } from '../shell/confinement.ts';
import type { Backend } from './backend.ts';
import { startBubblewrap } from './bubblewrap.ts';
import { sandboxEnv } from './environment.ts';
import { explain } from './explain.ts';
import { guardGit } from './git-guard.ts';
import { prove } from './proof.ts';
import { createProxy } from './proxy.ts';
import { type SandboxOptions, Unavailable } from './sandbox.ts';
import { startSeatbelt } from './seatbelt.ts';

/** These choose the code and the locale that a program loads, so those that lead into the sandbox must not see them. */
const LOADER_VARIABLE = /^(LD_|DYLD_|LC_|(GCONV_PATH|LOCPATH|LANG)$)/;

export type Session = Awaited<ReturnType<typeof openSession>>;

/** One conversation's sandbox, proven to confine. */
export async function openSession(options: SandboxOptions) {
  const { tempDir, cacheDir } = options;
  const proxy = createProxy(options);
  const git = guardGit();

  async function start(): Promise<Backend> {
    if (process.platform !== 'linux' && process.platform !== 'darwin') {
      throw new Unavailable(`There is no sandbox for ${process.platform}.`, 'Use Linux, macOS or WSL 2.');
    }
    const started = await (process.platform === 'linux' ? startBubblewrap() : startSeatbelt(realpathSync(tempDir)));
    proxy.serve(started.proxyListener);
    return started;
  }

  const makeFolders = () => {
    for (const folder of [tempDir, cacheDir]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  };

  makeFolders();
  let backend = await start();
  try {
    await prove(backend, options.policy(), tempDir);
  } catch (error) {
    backend.close();
    throw error;
  }
  backend.takeFailures(); // Those of the proof.
  let restarting: Promise<void> | undefined;

  /** A command can end the sandbox, as with `kill -9 -1`. The next one gets another. */
  async function restart(): Promise<void> {
    try {
      backend.close();
      backend = await start();
    } finally {
      restarting = undefined;
    }
  }

  return {
    async enter(cwd: string, env: Env): Promise<Entrance> {
      if (!backend.isAlive()) restarting ??= restart();
      await restarting;
      makeFolders();
      const policy = options.policy();
      git.before(policy);
      const { port } = backend.proxyListener.address() as AddressInfo;
      const variables = Object.entries(sandboxEnv(env, { tempDir, cacheDir, proxyPort: port }));
      const late = variables.filter(([name]) => LOADER_VARIABLE.test(name));
      const { prefix, version } = backend.confine(policy, cwd);
      return {
        version,
        prefix: [...prefix, ...late.map(([name, value]) => `${name}=${value}`)],
        env: Object.fromEntries(variables.filter((variable) => !late.includes(variable))),
      };
    },

    async review(result: CallResult): Promise<string[]> {
      return explain(result, {
        policy: options.policy(),
        home: options.env.HOME,
        refusedHosts: proxy.takeRefused(),
        failures: backend.takeFailures(),
        takenPorts: await backend.publishPorts(),
        undone: git.after(),
      });
    },

    close(): void {
      backend.close();
      proxy.close();
      git.after();
    },
  };
}
