import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Runs the user's editor on the text, in the real terminal. */
export async function editExternally(text: string): Promise<string> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const folder = await mkdtemp(join(tmpdir(), 'coding-agent-'));
  const file = join(folder, 'message.md');
  try {
    await writeFile(file, text);
    // The variable is a command line, such as "code --wait".
    const [code] = await once(spawn('/bin/sh', ['-c', `${editor} "$1"`, 'sh', file], { stdio: 'inherit' }), 'exit');
    if (code !== 0) throw new Error(`The editor (${editor}) failed, so the draft is unchanged`);
    return new TextDecoder().decode(await readFile(file)).trimEnd();
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
