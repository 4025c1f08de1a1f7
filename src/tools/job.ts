import * as z from 'zod';
import { defineTool } from '../core/tool.ts';
import { howItEnded, type Task } from '../shell/jobs.ts';
import { describeRunning, isWithUser, report } from '../shell/report.ts';
import type { Shell } from '../shell/shell.ts';
import { MAX_SECONDS, waitFor } from '../shell/wait.ts';

/** How long input waits for the next prompt, unless the model says. A game may never show one. */
const ANSWER_SECONDS = { lines: 5, interactive: 0.3 };

const schema = z.object({
  id: z.number(),
  input: z
    .string()
    .optional()
    .describe('Typed as given, so end a line with a newline: "y\\n". Ctrl+C is \\u0003, Down is \\u001b[B'),
  wait: z.number().min(0).optional().describe('Seconds to wait for its end or next prompt'),
  kill: z.boolean().optional(),
});

export const jobTool = (shell: Shell) =>
  defineTool({
    name: 'job',
    description: "Read a job's new output, type into it, wait for it or kill it.",
    schema,
    effects({ id, input = '', wait }) {
      const task = shell.jobs.find(id);
      // A wait counts as typing nothing, so that undo covers what the job does meanwhile.
      if (!task || !(input || wait)) return [];
      return [{ kind: 'input', text: input, command: task.command, sandboxed: task.sandboxed }];
    },
    async run({ id, input, wait, kill }, { signal, show }) {
      const task = findJob(shell, id);
      const { run } = task;
      const waitUpTo = (seconds: number, isUsersTurn: () => boolean) =>
        waitFor(run, {
          signal,
          seconds: Math.min(seconds, MAX_SECONDS),
          isFinished: () => seconds === 0,
          isUsersTurn,
          isModelsTurn: () =>
            (run.waitingFor !== undefined && run.activity !== task.promptTold) ||
            (run.ports.length > 0 && !task.portsTold),
          onChange: () => show(run.view()),
        });
      const withUser = () => isWithUser(shell, task);

      await waitUpTo(0, kill ? () => run.held : withUser);
      // The input answers what the model last read, which the user may have answered since.
      const isStale = Boolean(run.finalView) || run.keyboard.userTyped;
      const undelivered = input && isStale ? '; your input was not typed' : '';
      // Enter is CR. A program that reads single keys takes LF for Ctrl+J, and one that reads lines gets LF anyway.
      if (input && !isStale && !signal.aborted) run.type(input.replace(/\r?\n/g, '\r'));
      const answerSeconds = ANSWER_SECONDS[run.isInteractive ? 'interactive' : 'lines'];
      const seconds = undelivered ? 0 : (wait ?? (input ? answerSeconds : 0));
      if (seconds > 0) await waitUpTo(seconds, withUser);
      if (kill && !signal.aborted) await run.stop();

      // An interrupt kills the job only if this turn started it.
      if (run.isStopped) await run.stop();
      const ifSilent = '(no new output)';
      const outcome = signal.aborted ? 'interrupted' : run.finalView && run.status && !kill ? 'error' : 'ok';
      task.told ||= Boolean(run.finalView);
      const note = (run.finalView ? `job ${id} ${howItEnded(run)}` : describeRunning(task)) + undelivered;
      return report(shell, task, { note, summary: run.finalView ? undefined : 'running', outcome, ifSilent });
    },
  });

function findJob(shell: Shell, id: number): Task {
  const task = shell.jobs.find(id);
  if (task) return task;
  const running = shell.running().map((job) => `job ${job.id}`);
  throw new Error(`There is no job ${id}. Running: ${running.join(', ') || 'none'}.`);
}
