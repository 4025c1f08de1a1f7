import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createCheckpoints } from '../../src/checkpoints/checkpoints.ts';
import { Recorder } from '../../src/checkpoints/recorder.ts';
import { Watcher } from '../../src/checkpoints/watcher.ts';
import { diffCommand } from '../../src/commands/diff.ts';
import { redoCommand } from '../../src/commands/redo.ts';
import { undoCommand } from '../../src/commands/undo.ts';
import { findPaths } from '../../src/config/paths.ts';
import { saveFile } from '../../src/files/disk.ts';
import { createStore } from '../../src/store/store.ts';
import { scratch } from '../support/scratch.ts';

/** A conversation in a real folder: `run` and `write` are the agent's calls, and `sh` is the user at work. */
export function workspace(
  files = {},
  { cwd = scratch(files), home = scratch(), log = [], extraFolders = [], watch = true } = {},
) {
  const paths = findPaths(cwd, { HOME: home });
  const store = createStore({ conversationId: 'c', cwd, mode: 'auto', sandbox: 'ready' }, log);
  const options = { paths, extraFolders, store };
  const checkpoints = watch ? createCheckpoints(options) : new Recorder(options, new Watcher(false));
  onTestFinished(() => checkpoints.close());
  const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' };
  const sh = (command) => execFileSync('sh', ['-ec', command], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  const during = (work, signal = new AbortController().signal) =>
    checkpoints.around([{ kind: 'command' }], async () => work(), signal).finally(() => checkpoints.recorded());

  /** `choose` unticks or ticks files, `meanwhile` runs while the preview is open, and `turn` picks from the list. */
  const slash =
    (command) =>
    async ({ argument = '', key = 'y', choose, meanwhile, turn } = {}) => {
      const shown = {};
      await command(options).run(argument, {
        async ask(question) {
          Object.assign(shown, question);
          meanwhile?.();
          return { key: choose ? 'c' : key };
        },
        pickMany: async (_, items) => items.filter(choose).map(({ value }) => value),
        pick: async (_, items) => items.find(({ label }) => label === turn)?.value,
        show: async (title, view) => void Object.assign(shown, { title, view }),
        setDraft: (draft) => Object.assign(shown, { draft }),
      });
      return shown;
    };

  return {
    cwd,
    home,
    paths,
    store,
    checkpoints,
    sh,
    during,
    run: (command) => during(() => sh(command)),
    write(name, content) {
      const path = join(cwd, name);
      return checkpoints.around([{ kind: 'write', path }], async () => saveFile(path, Buffer.from(content)));
    },
    say: (typed) => store.append({ type: 'message', message: { role: 'user', content: [], typed } }),
    prompts: () => store.getState().history.flatMap((entry) => entry.message?.typed ?? []),
    notices: () =>
      store
        .getState()
        .log.flatMap((entry) => (entry.type === 'notice' ? entry.text : []))
        .join('\n'),
    read: (name) => readFileSync(join(cwd, name), 'utf8'),
    names: () => readdirSync(cwd).sort(),
    undo: slash(undoCommand),
    redo: slash(redoCommand),
    diff: slash(diffCommand),
  };
}

/** Every path under a folder with its mode and bytes, `.git` aside. */
export function contents(folder) {
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `link ${readlinkSync(path)}`;
    return [stats.mode.toString(8), stats.isDirectory() ? contents(path) : readFileSync(path, 'latin1')];
  };
  const names = readdirSync(folder).filter((name) => name !== '.git');
  return Object.fromEntries(names.map((name) => [name, describe(join(folder, name))]));
}

export const COMMIT = 'git add -A && git -c user.name=t -c user.email=t@example.com commit -qm work';
