import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { linkOf, type Process, readProc } from './processes.ts';
import type { Pty } from './pty.ts';

export type Prompt = 'input' | 'password';

type Call = 'read' | 'select' | 'poll' | 'epoll';

/** The numbers of the system calls that can block on a terminal. */
const CALLS = (
  {
    'linux x64': { read: [0, 19], select: [23, 270], poll: [7, 271], epoll: [232, 281, 441] },
    'linux arm64': { read: [63, 65], select: [72], poll: [73], epoll: [22, 441] },
  } as Record<string, Record<Call, number[]>>
)[`${process.platform} ${process.arch}`];

const READABLE = 1; // POLLIN and EPOLLIN
const MAX_DESCRIPTORS = 1024;
const ASKS_FOR_SECRET = /\b(pass(word|phrase|code)|secret|token|api key|pin)\b[^\n]{0,80}[:?›»]\s*[*•]*\s*$/i;
const LOOKS_LIKE_PROMPT = /[:?>\])$#] ?$/;

/**
 * What a command that has gone silent waits for, if anything. `line` is the text before its cursor, and `owesOutput`
 * says that it has printed nothing of its own since it started or was given a line.
 */
export function findPrompt(members: Process[], pty: Pty, line: string, owesOutput: boolean): Prompt | undefined {
  const found = members.filter(({ foreground }) => foreground).flatMap(({ pid }) => callsOnKeyboard(pid, pty.device));
  // An event loop may listen to the keyboard all along, so it waits only once it has spoken and nothing is at work.
  const isBusy = (owesOutput && !line) || members.some(({ state }) => state === 'R');
  if (found.length === 0 || (isBusy && !found.includes('read'))) return undefined;
  const modes = pty.modes();
  if (hidesTyping(modes, line)) return 'password';
  // Where the system will not say (macOS, a setuid program), the terminal's modes and the last line must do.
  return found.some((call) => call !== 'unknown') || !modes.lines || LOOKS_LIKE_PROMPT.test(line) ? 'input' : undefined;
}

/** A line editor turns echo off too, to draw the keys itself; then only the prompt's words can tell. */
export const hidesTyping = ({ echo, lines }: ReturnType<Pty['modes']>, line: string): boolean =>
  !echo && (lines || ASKS_FOR_SECRET.test(line));

/** The calls in which the process's threads are blocked on the terminal. */
function callsOnKeyboard(pid: number, device: string): (Call | 'unknown')[] {
  if (!CALLS) return ['unknown'];
  const isKeyboard = (fd: number) => [device, '/dev/tty', '/dev/console'].includes(linkOf(pid, fd));
  try {
    const threads = readdirSync(`/proc/${pid}/task`).map((thread) => readProc(`${pid}/task/${thread}/syscall`));
    if (threads.every((thread) => thread === '')) return readProc(`${pid}/stat`) ? ['unknown'] : [];
    return threads.flatMap((thread) => {
      const blocked = callIn(thread);
      return blocked && AWAITED[blocked.call](pid, blocked.first, blocked.second).some(isKeyboard) ? blocked.call : [];
    });
  } catch {
    return []; // It ended, or left the call, while we looked.
  }
}

/** Reads a thread's `syscall` file. That of a thread that has just ended is empty, and names no call. */
export function callIn(line: string): { call: Call; first: number; second: number } | undefined {
  const [number, first, second] = line.split(' ').map(Number);
  if (number === undefined || first === undefined || second === undefined) return undefined;
  const call = (Object.keys(CALLS ?? {}) as Call[]).find((name) => CALLS?.[name].includes(number));
  return call && { call, first, second };
}

/** The descriptors that a call waits to read, from its first two arguments. */
const AWAITED: Record<Call, (pid: number, first: number, second: number) => number[]> = {
  read: (_, fd) => [fd],
  select(pid, count, address) {
    if (address === 0) return [];
    const fds = [...Array(Math.min(count, MAX_DESCRIPTORS)).keys()];
    const bits = readMemory(pid, address, Math.ceil(fds.length / 8));
    return fds.filter((fd) => bits.readUInt8(fd >> 3) & (1 << (fd & 7)));
  },
  poll(pid, address, count) {
    const offsets = Array.from({ length: Math.min(count, MAX_DESCRIPTORS) }, (_, index) => index * 8);
    const entries = readMemory(pid, address, offsets.length * 8);
    return offsets.filter((at) => entries.readInt16LE(at + 4) & READABLE).map((at) => entries.readInt32LE(at));
  },
  epoll: (pid, fd) =>
    [...readProc(`${pid}/fdinfo/${fd}`).matchAll(/^tfd:\s*(\d+) events:\s*(\w+)/gm)]
      .filter(([, , events]) => Number(`0x${events}`) & READABLE)
      .map(([, watched]) => Number(watched)),
};

function readMemory(pid: number, address: number, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const fd = openSync(`/proc/${pid}/mem`, 'r');
  try {
    readSync(fd, bytes, 0, length, address);
  } finally {
    closeSync(fd);
  }
  return bytes;
}
