import { statSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { type Env, foldersUpFrom } from '../config/paths.ts';
import type { Job, Terminals } from '../core/terminal.ts';
import type { ToolContext } from '../core/tool.ts';
import { Carried } from './carried.ts';
import type { Confinement } from './confinement.ts';
import { commandEnv } from './environment.ts';
import { createJobs, type Jobs, type Task } from './jobs.ts';
import type { Launcher } from './launcher.ts';

/** A shorter password cannot be masked without garbling everything else. */
const MIN_SECRET = 3;

export interface ShellOptions {
  cwd: string;
  /** Without the agent's keys. */
  env: Env;
  /** This conversation's own folder, beside those of the others: old output is pruned from all of them. */
  outputDir: string;
  timeoutSeconds: number;
  /** Whether someone can type into the terminals. */
  watched: boolean;
  /** Whether someone sees them while they run, as in an editor. Defaults to `watched`. */
  drawn?: boolean;
  onJobs(jobs: Job[]): void;
  /** Hides the agent's keys. */
  mask(text: string): string;
  sandbox?: Confinement;
}

export interface Shell {
  terminals: Terminals;
  /** What happened to jobs since the last call, for the model. */
  news(): string[];
  running(): Job[];
  kill(jobId: number): Promise<void>;
  /** Resolves, once they are dead, to the commands that this turn's abort killed. */
  stopTurn(signal: AbortSignal): Promise<string[]>;
  /** A subagent's shell: its own folder and variables, the same jobs and terminals. */
  fork(): Shell;
  /** Ends every command, those of forks too. */
  close(): Promise<void>;

  /** The rest is for the tools. */
  options: ShellOptions;
  carried: Carried;
  jobs: Jobs;
  start(command: string, context: ToolContext, how: { byUser: boolean; background: boolean }): Promise<Task>;
}

export function createShell(options: ShellOptions): Shell {
  const { outputDir, sandbox } = options;
  const jobs = createJobs(options.onJobs);
  const live = new Map<number, Task>();
  const secrets = new Set<string>();
  const mask = (text: string) =>
    [...secrets].reduce((rest, one) => rest.replaceAll(one, '[hidden]'), options.mask(text));
  let interrupted: Task[] = [];
  let launcher: Launcher | undefined;
  let lastId = 0;
  let closed = false;

  // The proxy cannot tell whose connection waits, so every sandboxed command's clock stops.
  sandbox?.watchQuestions((asking) => {
    for (const task of live.values()) {
      task.needsPermission = asking && task.sandboxed;
      task.run.emit('change');
    }
  });

  /** Ties a task to its turn until it ends. */
  function track(id: number, task: Task, signal: AbortSignal): void {
    const interrupt = () => {
      task.told = true;
      interrupted.push(task);
      void task.run.stop();
    };
    live.set(id, task);
    signal.addEventListener('abort', interrupt);
    task.run.on('change', () => {
      if (!task.run.finalView) return;
      signal.removeEventListener('abort', interrupt);
      live.delete(id);
      if (task.run.output.transcript.isSaved)
        void import('./saved.ts').then(({ pruneOutput }) => pruneOutput(outputDir));
    });
  }

  function shellWith(carried: Carried, isFork: boolean): Shell {
    const shell: Shell = {
      options,
      carried,
      jobs,
      terminals: {
        hold: (id, size) => live.get(id)?.run.hold(size),
        type: (id, keys) => live.get(id)?.run.typeAsUser(keys),
        release: (id) => live.get(id)?.run.hold(undefined),
      },
      news: () => jobs.news(isFork ? shell : undefined),
      running: jobs.running,
      kill: async (jobId) => jobs.find(jobId)?.run.stop(),
      fork: () => shellWith(carried.copy(), true),

      async stopTurn(signal) {
        if (!signal.aborted) return [];
        const tasks = interrupted;
        interrupted = [];
        await Promise.all(tasks.map(({ run }) => run.stop()));
        return tasks.map(({ command }) => command);
      },

      async close() {
        closed = true;
        await Promise.all([...live.values()].map(({ run }) => run.stop()));
        launcher?.close();
        await rmdir(outputDir).catch(() => {}); // It stays if it holds output.
      },

      async start(command, { callId, signal, sandboxed }, { byUser, background }) {
        if (command.includes('\0')) throw new Error('The command holds a NUL character, which bash cannot take.');
        if (sandboxed && !sandbox) throw new Error('There is no sandbox to run the command in.');
        const cwd = checkFolder(carried);
        const [{ Run }, { createLauncher }, entrance] = await Promise.all([
          import('./run.ts'),
          import('./launcher.ts'),
          commandEnv(options.env, byUser).then((env) => (sandboxed && sandbox?.enter(cwd, env)) || { prefix: [], env }),
        ]);
        if (signal.aborted || closed) throw new Error('Interrupted before the command started.');

        launcher ??= createLauncher(outputDir);
        const id = ++lastId;
        const run = new Run({
          id,
          bash: launcher.take({ ...entrance, cwd }),
          setup: carried.setup(sandboxed),
          command,
          outputDir,
          drawn: options.drawn ?? options.watched,
          mask,
          onState: (snapshots) => background || carried.update(snapshots, sandboxed),
          onSecret: (secret) => secret.length >= MIN_SECRET && secrets.add(secret),
        });
        const task = { run, command, callId, sandboxed, owner: shell };
        track(id, task, signal);
        return task;
      },
    };
    return shell;
  }

  return shellWith(new Carried(options.cwd), false);
}

/** A command that was meant for one folder never runs in another. */
function checkFolder(carried: Carried): string {
  const { cwd } = carried;
  carried.cwd = foldersUpFrom(cwd).find(isFolder) ?? '/';
  if (carried.cwd === cwd) return cwd;
  throw new Error(`The command did not run: its folder ${cwd} no longer exists. The shell is now in ${carried.cwd}.`);
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
