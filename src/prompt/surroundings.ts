import { dirname, isAbsolute } from 'node:path';
import type { Surroundings } from '../agent/turn.ts';
import type { Paths } from '../config/paths.ts';
import type { Effect } from '../core/tool.ts';
import { toldOf } from '../store/selectors.ts';
import type { Store } from '../store/store.ts';
import { readGitState } from './git.ts';
import { createInstructions } from './instructions.ts';

const PLAN_MODE =
  'Plan mode is on: read and explore, but change nothing. End your turn with a plan, which the user will accept or send back.';

/** Also keeps the branch in the store current. */
export function createSurroundings(paths: Paths, store: Store, news: () => string[]) {
  const instructions = createInstructions(paths, store.notify);

  /** The part that is also written into the system prompt. */
  function basics(): Record<string, string> {
    const git = readGitState(paths.workspace);
    if (git?.branch !== store.getState().status.branch)
      store.dispatch({ type: 'status', status: { branch: git?.branch } });
    const now = new Date();
    const today = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    const unfinished = git?.unfinished ? `, in the middle of a ${git.unfinished}` : '';
    return {
      folder: `Working folder: ${paths.cwd} (${process.platform}, ${process.arch})`,
      git: git ? `Git: repository at ${paths.workspace}, on ${git.branch}${unfinished}.` : 'Git: not a repository.',
      date: `Date: ${today}`,
    };
  }

  basics();

  const surroundings: Surroundings = {
    facts: () => ({
      ...basics(),
      ...instructions.all(),
      'plan mode': store.getState().status.mode === 'plan' ? PLAN_MODE : '',
    }),
    news,
    touch(effects) {
      for (const folder of effects.flatMap(foldersOf)) instructions.touch(folder);
    },
  };
  // The topic of instructions is their file.
  const refresh = () => instructions.refresh([...toldOf(store.getState().history).keys()].filter(isAbsolute));
  return { ...surroundings, basics, refresh };
}

function foldersOf(effect: Effect): string[] {
  if (effect.kind === 'command') return [effect.cwd];
  return 'path' in effect ? [dirname(effect.path)] : [];
}
