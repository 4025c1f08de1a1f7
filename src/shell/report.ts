import type { ToolResult } from '../core/tool.ts';
import type { Outcome } from '../core/view.ts';
import type { Task } from './jobs.ts';
import type { Shell } from './shell.ts';

/** A call's result: the output that is new to the model, then a note on how things stand. */
export async function report(
  shell: Shell,
  task: Task,
  ending: { note: string; summary?: string; outcome?: Outcome; ifSilent?: string },
): Promise<ToolResult> {
  const { run } = task;
  const { note, summary, outcome = 'ok', ifSilent = '(no output)' } = ending;
  const typed = run.keyboard.userTyped ? ['The user typed into this terminal'] : [];
  run.keyboard.userTyped = false;
  const text = (await run.output.read(!run.finalView)).trimEnd();
  const result = { command: task.command, output: text, failed: outcome === 'error' };
  const blocked = (task.sandboxed && (await shell.options.sandbox?.review(result))) || [];
  const view = run.finalView ?? (await run.output.view());
  return {
    content: [text || ifSilent, ...[...typed, note, ...blocked].map((line) => `[${line}]`)].join('\n'),
    view: { ...view, summary: summary ?? view.summary },
    outcome,
  };
}

/** How a job that has not ended stands. The model has then heard of its prompt and its ports. */
export function describeRunning(task: Task): string {
  const { run, jobId } = task;
  if (run.waitingFor) task.promptTold = run.activity;
  run.findPorts();
  task.portsTold = run.ports.length > 0;
  if (run.waitingFor === 'password') {
    return `job ${jobId} is waiting for a password, and no user is here to type one. Kill it, unless you were given the password`;
  }
  // What both listens and waits may be a server with keyboard shortcuts, or a debugger at its prompt.
  if (run.waitingFor && !task.portsTold) return `job ${jobId} is waiting for input: answer with the job tool`;
  const listens = task.portsTold ? `, and listens on port ${run.ports.join(', ')}` : '';
  const takesKeys = run.waitingFor || run.isInteractive ? ', and takes keys through the job tool' : '';
  return `job ${jobId} is running${listens}${takesKeys}`;
}

/** While the user holds the keyboard, or is asked for a password or a permission, the model and the clock wait. */
export const isWithUser = (shell: Shell, { run, needsPermission = false }: Task): boolean =>
  run.held || needsPermission || (shell.options.watched && run.waitingFor === 'password');
