import { readdirSync, readFileSync } from 'node:fs';
import { keys, type Terminal } from '../test/support/terminal.ts';

const MS_PER_TICK = 10;

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Empty once the process has gone. */
export function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1');
  } catch {
    return '';
  }
}

export const allPids = () => readdirSync('/proc').map(Number).filter(Number.isInteger);

/** The fields of proc_pid_stat(5) from the third on. */
const statOf = (pid: number) =>
  readProc(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number);

function treeOf(root: number): number[] {
  const parents = allPids().map((pid) => ({ pid, parent: statOf(pid)[1] }));
  const tree = [root];
  for (const member of tree) tree.push(...parents.filter(({ parent }) => parent === member).map(({ pid }) => pid));
  return tree;
}

/** The CPU time of a process and its descendants, living or ended. */
export const cpuMs = (root: number) => sum(treeOf(root).flatMap((pid) => statOf(pid).slice(11, 15))) * MS_PER_TICK;

/** The proportional set size of a process and its descendants. */
export const memoryMb = (root: number) =>
  sum(treeOf(root).map((pid) => Number(readProc(pid, 'smaps_rollup').match(/^Pss: +(\d+)/m)?.[1] ?? 0))) / 1024;

/** A letter that no agent and no script draws by itself. */
const KEY = 'Ж';
const keysIn = (text: string) => text.split(KEY).length - 1;

/** Presses a key until the agent draws it. */
export async function untilTyping(terminal: Terminal) {
  await terminal.waitFor(() => terminal.emulator.modes.bracketedPasteMode);
  // The terminal's own echo, before the agent has turned it off, gives itself away by showing the arrow as "^[".
  const press = () => terminal.type(KEY + keys.right);
  const presses = setInterval(press, 10);
  press();
  await terminal.waitFor(new RegExp(`${KEY}(?!\\^)`)).finally(() => clearInterval(presses));
}

/** The time from one key press until it is drawn. */
export function echoMs(terminal: Terminal): Promise<number> {
  const before = keysIn(terminal.text());
  return timed(() => {
    terminal.type(KEY);
    return terminal.waitFor((text) => keysIn(text) > before);
  });
}
