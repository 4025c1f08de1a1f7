import * as z from 'zod';
import { defineTool, type ToolContext, type ToolResult } from '../core/tool.ts';
import { howItEnded, type Task } from '../shell/jobs.ts';
import { describeRunning, isWithUser, report } from '../shell/report.ts';
import type { Shell } from '../shell/shell.ts';
import { MAX_SECONDS, waitFor } from '../shell/wait.ts';

/** The longest that a background command gets to fail, to listen on a port or to settle down. */
const BACKGROUND_SECONDS = 5;

const schema = z.object({
  command: z.string().min(1),
  timeout: z.number().positive().optional().describe('Seconds, up to 3600'),
  background: z.boolean().optional().describe('Start as a job, such as a server'),
  unsandboxed: z
    .boolean()
    .optional()
    .describe("Ask to leave the sandbox: once it has blocked the command, or for ssh, docker or the user's logins"),
});

/** With `byUser`, for `!command`: there is no timeout, and a prompt waits for the user. */
export const bashTool = (shell: Shell, { byUser = false } = {}) =>
  defineTool({
    name: 'bash',
    description:
      `Run a bash command in a terminal, for up to ${shell.options.timeoutSeconds} s by default. ` +
      'The folder, functions and exported variables carry over; plain variables and %1 do not. ' +
      'A command that waits for input or leaves processes running becomes a job.',
    schema,
    effects: ({ command, unsandboxed = false }) => [
      { kind: 'command', command, cwd: shell.carried.cwd, unsandboxed, carried: shell.carried.names() },
    ],
    async run({ command, timeout, background = false }, context) {
      const task = await shell.start(command, context, { byUser, background });
      const seconds = timeout ? Math.min(timeout, MAX_SECONDS) : shell.options.timeoutSeconds;
      const result = await (background
        ? runInBackground(shell, task, context)
        : runInForeground(shell, task, context, byUser ? undefined : seconds));
      // The file tools stay in the launch folder, and a job's `cd` does not carry over, so the model easily loses track.
      const { cwd } = shell.carried;
      return cwd === shell.options.cwd ? result : { ...result, content: `${result.content}\n[the shell is in ${cwd}]` };
    },
  });

/** The user's own command has no `timeout`. */
async function runInForeground(shell: Shell, task: Task, context: ToolContext, timeout?: number): Promise<ToolResult> {
  const { run } = task;
  const userAnswers = timeout === undefined && shell.options.watched;
  const waited = await waitFor(run, {
    signal: context.signal,
    seconds: timeout ?? Infinity,
    isFinished: () => run.status !== undefined,
    isUsersTurn: () => isWithUser(shell, task),
    isModelsTurn: () => !userAnswers && (run.waitingFor !== undefined || run.isInteractive),
    onChange: (clock) => context.show(run.view(timeout ? { timeoutSeconds: timeout, clock } : {})),
  });

  if (waited === 'time') {
    await run.stop();
    const note = `Timed out after ${timeout} s and was killed. Raise timeout (up to ${MAX_SECONDS}), or use background`;
    return report(shell, task, { note, summary: 'timed out', outcome: 'error' });
  }
  if (waited === 'interrupted' || run.isStopped) {
    await run.stop();
    return report(shell, task, { note: 'Interrupted by the user', outcome: 'interrupted' });
  }
  if (!run.finalView) shell.jobs.add(task);
  if (run.status === undefined)
    return report(shell, task, { note: describeRunning(task), summary: `job ${task.jobId}` });
  const outcome = run.status === 0 ? 'ok' : 'error';
  const exit = `exit code ${run.status}`;
  if (!task.jobId) return report(shell, task, { note: exit, outcome });
  return report(shell, task, {
    note: `${exit}; what it left running is job ${task.jobId}`,
    summary: `job ${task.jobId}`,
    outcome,
  });
}

async function runInBackground(shell: Shell, task: Task, context: ToolContext): Promise<ToolResult> {
  const { run } = task;
  shell.jobs.add(task);
  const waited = await waitFor(run, {
    signal: context.signal,
    seconds: BACKGROUND_SECONDS,
    isFinished: () => false,
    isUsersTurn: () => isWithUser(shell, task),
    isModelsTurn: () => run.ports.length > 0 || run.idleLooks >= 2,
    onChange: () => context.show(run.view()),
  });
  if (waited === 'interrupted') await run.stop();
  if (!run.finalView) return report(shell, task, { note: describeRunning(task), summary: `job ${task.jobId}` });
  task.told = true;
  const outcome = waited === 'interrupted' ? 'interrupted' : run.status ? 'error' : 'ok';
  return report(shell, task, { note: `job ${task.jobId} ${howItEnded(run)}`, outcome });
}
