import type { Job } from '../core/terminal.ts';
import { clip, oneLine } from '../core/text.ts';
import type { Outcome } from '../core/view.ts';
import type { Run } from './run.ts';

/** How many ended jobs stay readable. */
const KEEP_ENDED = 20;

/** A command, with what the agent knows of it beyond its terminal. */
export interface Task {
  run: Run;
  command: string;
  callId: string;
  sandboxed: boolean;
  /** The shell that started it. */
  owner: object;
  /** Whether the sandbox is asking the user about a connection. */
  needsPermission?: boolean;
  /** Set once it outlives its call. */
  jobId?: number;
  endedAt?: number;
  /** Whether the model has heard that it ended. */
  told?: boolean;
  /** The run's activity when the model last heard that it waits for input. */
  promptTold?: number;
  portsTold?: boolean;
}

export type Jobs = ReturnType<typeof createJobs>;

/** The commands that have outlived their calls. */
export function createJobs(onJobs: (jobs: Job[]) => void) {
  const tasks = new Map<number, Task>();
  /** Each stays the same object until its run changes. */
  const shown = new Map<number, Job>();
  let lastId = 0;
  let timer: NodeJS.Timeout | undefined;

  function publish(): void {
    clearTimeout(timer);
    timer = undefined;
    const ended = [...tasks].filter(([, task]) => task.endedAt && task.told);
    for (const [id] of ended.slice(0, -KEEP_ENDED)) {
      tasks.delete(id);
      shown.delete(id);
    }
    onJobs([...shown.values()]);
  }

  return {
    /** Makes the task a job, if it is not one yet. */
    add(task: Task): void {
      if (task.jobId) return;
      const id = ++lastId;
      const { run, callId, command } = task;
      task.jobId = id;
      run.isJob = true;
      tasks.set(id, task);
      const show = () => {
        if (run.finalView) task.endedAt ??= Date.now();
        const { endedAt } = task;
        const outcome = endedAt ? outcomeOf(run) : undefined;
        shown.set(id, { id, callId, command, startedAt: run.startedAt, endedAt, outcome, view: run.view() });
      };
      run.on('change', () => {
        show();
        // However many jobs print, the screen hears from them together.
        if (run.finalView) publish();
        else timer ??= setTimeout(publish, tasks.size > 1 ? 33 : 0);
      });
      show();
      publish();
    },

    find: (id: number): Task | undefined => tasks.get(id),
    running: (): Job[] => [...shown.values()].filter((job) => !job.endedAt),

    /** What the model has not heard yet, of all jobs or of one shell's. */
    news(owner?: object): string[] {
      return [...tasks.values()].flatMap((task) => {
        if (task.told || (owner && task.owner !== owner)) return [];
        const name = `job ${task.jobId} (${oneLine(task.command, 80)})`;
        if (task.endedAt) {
          task.told = true;
          return `${name} ${howItEnded(task.run)}.${lastWords(task.run)}`;
        }
        // Only once: a watcher with keyboard shortcuts waits anew after every line that it logs.
        if (task.run.waitingFor !== 'input' || task.promptTold !== undefined) return [];
        task.promptTold = task.run.activity;
        task.run.findPorts();
        return task.run.ports.length > 0 ? [] : `${name} is waiting for input.`;
      });
    },
  };
}

const outcomeOf = (run: Run): Outcome => (run.isStopped ? 'interrupted' : run.status ? 'error' : 'ok');

export const howItEnded = (run: Run): string => (run.isStopped ? 'was killed' : `ended with exit code ${run.status}`);

/** Why a job failed is the first thing that the model would ask. */
function lastWords(run: Run): string {
  if (!run.status || run.isStopped) return '';
  const end = run.output.transcript.tail().text.trimEnd().split('\n').slice(-10).join('\n');
  return end && ` Its output ends:\n${clip(end, 2000)}`;
}
