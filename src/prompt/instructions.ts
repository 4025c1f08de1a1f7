import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readSettingsText } from '../config/json-file.ts';
import { foldersUpFrom, isInside, type Paths } from '../config/paths.ts';
import { messageOf } from '../core/errors.ts';
import type { Notify } from '../core/event.ts';
import { clip } from '../core/text.ts';

const NAMES = ['AGENTS.md', 'agents.md', 'Agents.md', 'CLAUDE.md', 'claude.md', 'Claude.md'];
const LONGEST = 64_000;

/** The instruction files of the user, of the folders down to the launch folder, and of each folder since touched. */
export function createInstructions(paths: Paths, notify: Notify) {
  const folders = new Set([paths.config]);
  const texts = new Map<string, string>();
  const looked = new Set<string>();
  const warned = new Set<string>();

  function read(folder: string): void {
    const file = NAMES.map((name) => join(folder, name)).find((path) => existsSync(path));
    if (!file) return;
    try {
      // A cloned repository could link its instructions to a secret.
      if (folder !== paths.config && !isInside(realpathSync(file), paths.workspace)) {
        throw new Error(`${file} links to a file outside the workspace.`);
      }
      const text = (readSettingsText(file) ?? '').replace(/\r\n?/g, '\n').trim();
      if (text) texts.set(file, `Follow these instructions from ${file}:\n${clip(text, LONGEST)}`);
      if (text.length > LONGEST) throw new Error(`${file} has over ${LONGEST} characters, so its middle is left out.`);
    } catch (error) {
      if (!warned.has(file)) notify('warning', `Instructions: ${messageOf(error)}`);
      warned.add(file);
    }
  }

  function touch(path: string): void {
    if (!isInside(path, paths.workspace)) return;
    for (const folder of foldersUpFrom(path, paths.workspace).reverse()) folders.add(folder);
  }
  touch(paths.cwd);

  return {
    touch,
    /** Has every file read again, also those that the model heard of before a resume. One that is gone has no text. */
    refresh(heardOf: string[]) {
      looked.clear();
      for (const file of heardOf) touch(dirname(file));
      for (const file of [...texts.keys(), ...heardOf]) texts.set(file, '');
    },
    /** By file, outermost first. */
    all(): Record<string, string> {
      for (const folder of folders) {
        if (!looked.has(folder)) read(folder);
        looked.add(folder);
      }
      return Object.fromEntries(texts);
    },
  };
}
