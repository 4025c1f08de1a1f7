import { spawn } from 'node:child_process';

const HELPER_TIMEOUT_MS = 2000;

function helpers(): string[][] {
  const { SSH_CONNECTION, WAYLAND_DISPLAY, DISPLAY, WSL_DISTRO_NAME } = process.env;
  // Over SSH, a helper would fill the clipboard of the wrong machine.
  if (SSH_CONNECTION) return [];
  if (process.platform === 'darwin') return [['pbcopy']];
  return [
    WAYLAND_DISPLAY && ['wl-copy'],
    DISPLAY && ['xclip', '-selection', 'clipboard'],
    DISPLAY && ['xsel', '--clipboard', '--input'],
    WSL_DISTRO_NAME && ['clip.exe'],
  ].filter((helper) => Array.isArray(helper));
}

function pipeInto([program = '', ...args]: string[], text: string): Promise<boolean> {
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: ['pipe', 'ignore', 'ignore'], timeout: HELPER_TIMEOUT_MS });
    child.on('error', () => resolve(false));
    child.on('exit', (code) => resolve(code === 0));
    child.stdin.on('error', () => resolve(false));
    child.stdin.end(text);
  });
}

/** Resolves to whether the text is known to be on the clipboard. A terminal never says whether it obeyed OSC 52. */
export async function copyToClipboard(text: string, write: (codes: string) => void): Promise<boolean> {
  for (const helper of helpers()) if (await pipeInto(helper, text)) return true;
  // By default tmux ignores OSC 52 from a program, but sends its own.
  if (process.env.TMUX) await pipeInto(['tmux', 'load-buffer', '-w', '-'], text);
  write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  return false;
}
