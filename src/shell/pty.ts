import { execFile, execFileSync } from 'node:child_process';
import { readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { StringDecoder } from 'node:string_decoder';
import { type IPty, spawn } from 'node-pty';
import type { Env } from '../config/paths.ts';
import { SYSTEM_ENV } from './environment.ts';

export interface Size {
  columns: number;
  rows: number;
}

/** Wide enough that a narrow pane never cuts what the model reads. */
export const SIZE: Size = { columns: 120, rows: 30 };

/** More than the kernel holds, so that draining ends even if something still writes. */
const DRAIN_LIMIT = 1 << 20;

/** As much as one read of a terminal returns. A read that full means that more is waiting. */
const FULL_READ = 4095;
/** The longest that a flood is read without a turn for the keyboard and the screen. */
const BURST_MS = 5;

/** Reused, so that a flood leaves no garbage outside the heap. */
const buffer = Buffer.allocUnsafe(32_768);

/** What the pinned node-pty has beyond its types. */
type UnixPty = IPty & { fd: number; ptsName: string; _socket: Socket };

export type Pty = ReturnType<typeof openPty>;

/** Runs a program in a new terminal. Every byte that it prints reaches `onText` before `close` returns or `onExit` is called. */
export function openPty(
  [file, ...args]: [string, ...string[]],
  options: { cwd: string; env: Env; onText(text: string): void; onExit(status: number): void },
) {
  const pty = spawn(file, args, { cwd: options.cwd, env: options.env, cols: SIZE.columns, rows: SIZE.rows }) as UnixPty;
  const socket = pty._socket;
  const decoder = new StringDecoder();
  const stty = [process.platform === 'linux' ? '-F' : '-f', pty.ptsName];
  let open = true;

  /** Delivers a buffer's worth of what the kernel holds. False once it holds no more. */
  const readAhead = () => {
    const count = fill(pty.fd);
    if (count > 0) options.onText(decoder.write(buffer.subarray(0, count)));
    return count === buffer.length;
  };

  // The stream and `readAhead` must share one decoder. Asking node-pty for bytes instead would turn off IUTF8.
  socket.setEncoding('latin1');
  pty.onData((bytes) => {
    for (let at = 0; at < bytes.length; at += buffer.length) {
      options.onText(decoder.write(buffer.subarray(0, buffer.write(bytes.slice(at), 'latin1'))));
    }
    // A turn of the event loop for each read would double the time of a flood.
    if (bytes.length < FULL_READ || socket.readableLength > 0) return;
    const until = performance.now() + BURST_MS;
    while (!socket.destroyed && readAhead() && performance.now() < until);
  });
  pty.onExit(({ exitCode, signal }) => options.onExit(signal ? 128 + signal : exitCode));

  const catchUp = () => {
    while (socket.read() !== null);
    for (let total = 0; total < DRAIN_LIMIT && !socket.destroyed && readAhead();) total += buffer.length;
  };

  // node-pty destroys its stream while the kernel still holds up to 16 KB of output.
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) => {
    if (open) {
      open = false;
      catchUp();
    }
    return destroy(error);
  };

  return {
    pid: pty.pid,
    device: pty.ptsName,
    write: (keys: string) => void (open && pty.write(keys)),
    /** For a terminal that has no input waiting. `write` would take a turn through the thread pool. */
    pressEnter: () => void (open && writeSync(pty.fd, '\n')),
    resize: (size: Size) => void (open && pty.resize(Math.max(2, size.columns), Math.max(1, size.rows))),
    /** Delivers now what has been printed so far. */
    catchUp: () => void (open && catchUp()),
    close: () => void socket.destroy(),

    /** Whether typed keys are shown, and whether they arrive a line at a time. */
    modes(): { echo: boolean; lines: boolean } {
      try {
        const flags = execFileSync('stty', [...stty, '-a'], { env: SYSTEM_ENV, encoding: 'utf8', stdio: 'pipe' });
        return { echo: !/\s-echo\s/.test(flags), lines: !/\s-icanon\s/.test(flags) };
      } catch {
        return { echo: true, lines: true }; // The terminal has just closed.
      }
    },

    /** Stops the kernel from turning each LF into CR LF, which is most of what a flood of short lines costs. */
    stopTranslating: () => void execFile('stty', [...stty, '-opost'], { env: SYSTEM_ENV }, () => {}),
  };
}

function fill(fd: number): number {
  let length = 0;
  try {
    for (let count = 1; count > 0 && length < buffer.length; length += count) {
      count = readSync(fd, buffer, length, buffer.length - length, null);
    }
  } catch {
    // EAGAIN or EIO: nothing is left.
  }
  return length;
}
