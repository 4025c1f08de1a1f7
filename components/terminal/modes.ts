/** Each mode's codes: on, then off. */
const MODES = {
  title: ['\x1b[22;0t', '\x1b]2;\x07\x1b[23;0t'],
  alternateScreen: ['\x1b[?1049h', '\x1b[?1049l'],
  hiddenCursor: ['\x1b[?25l', '\x1b[?25h'],
  // A terminal may think a character wider than we do. Its row is then cut short, and the rows below stay in place.
  noWrap: ['\x1b[?7l', '\x1b[?7h'],
  paste: ['\x1b[?2004h', '\x1b[?2004l'],
  // The kitty protocol and xterm's modifyOtherKeys, either of which tells Shift+Enter from Enter.
  modifiers: ['\x1b[>1u\x1b[>4;1m', '\x1b[>4m\x1b[<u'],
  mouse: ['\x1b[?1000h\x1b[?1006h', '\x1b[?1006l\x1b[?1000l'],
} as const;

export type TerminalMode = keyof typeof MODES;

export const ALL_MODES = Object.keys(MODES) as TerminalMode[];

/** Returns a function that leaves exactly the given modes on. Modes are undone in the reverse of their order. */
export function modeSwitch(write: (codes: string) => void): (wanted: TerminalMode[]) => void {
  let active: TerminalMode[] = [];
  return (wanted) => {
    const stale = active.filter((mode) => !wanted.includes(mode)).reverse();
    const fresh = wanted.filter((mode) => !active.includes(mode));
    active = [...active.filter((mode) => wanted.includes(mode)), ...fresh];
    const codes = [...stale.map((mode) => MODES[mode][1]), ...fresh.map((mode) => MODES[mode][0])].join('');
    if (codes) write(codes);
  };
}
