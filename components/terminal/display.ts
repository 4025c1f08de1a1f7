import { Writable } from 'node:stream';
import { render } from 'ink';
import type { ReactNode } from 'react';
import { ALL_MODES, modeSwitch, type TerminalMode } from './modes.ts';

export interface Size {
  columns: number;
  rows: number;
}

/** The real terminal, which the screen takes and gives back. */
export interface Display {
  /** Takes the terminal if need be, and draws on a blank screen. */
  draw(): void;
  /** Leaves the terminal as it was found. */
  release(): void;
  /** Turns these modes off and every other on. */
  withoutModes(modes: TerminalMode[]): void;
  /** Does nothing while the terminal is released. */
  write(codes: string): void;
}

export function createDisplay(app: (size: Size) => ReactNode, onError: (error: unknown) => void): Display {
  const { stdin, stdout } = process;
  const write = (codes: string) => stdout.write(codes);
  const setModes = modeSwitch(write);
  let modes = ALL_MODES;
  let unmount: (() => void) | undefined;

  // Each size gets an Ink of its own, on a stream that never resizes and is cut off before the unmount.
  // Ink's record of the screen is then never stale, and it never paints an old layout at a new size.
  function mount(): () => void {
    const size = { columns: stdout.columns || 80, rows: stdout.rows || 24 };
    let connected = true;
    let frame = '';
    const flush = () => {
      if (connected && frame) write(frame);
      frame = '';
    };
    const canvas = new Writable({
      decodeStrings: false,
      write(codes, _encoding, done) {
        // Ink writes a frame in three parts, and the terminal gets them as one.
        if (!frame) queueMicrotask(flush);
        frame += codes;
        done();
      },
    });
    const ink = render(app(size), {
      stdout: Object.assign(canvas, size, { isTTY: true }),
      interactive: true,
      incrementalRendering: true,
      // The screen throttles the store itself, so that a key never waits for Ink.
      maxFps: 1000,
      patchConsole: false,
    });
    ink.waitUntilExit().catch(onError);
    return () => {
      connected = false;
      ink.unmount();
    };
  }

  return {
    draw() {
      unmount?.();
      stdin.setRawMode(true).resume();
      setModes(modes);
      write('\x1b[H\x1b[J');
      unmount = mount();
    },
    release() {
      if (!unmount) return;
      unmount();
      unmount = undefined;
      setModes([]);
      stdin.setRawMode(false).pause();
    },
    withoutModes(off) {
      modes = ALL_MODES.filter((mode) => !off.includes(mode));
      if (unmount) setModes(modes);
    },
    write(codes) {
      if (unmount) write(codes);
    },
  };
}
