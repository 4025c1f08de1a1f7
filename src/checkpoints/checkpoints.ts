import type { Paths } from '../config/paths.ts';
import type { Checkpoints } from '../core/checkpoint.ts';
import type { Entry } from '../core/entry.ts';
import type { Store } from '../store/store.ts';
import type { Recorder } from './recorder.ts';

/** Lets a request leave first. A reply that comes sooner needs no snapshot, or takes its own. */
const HEAD_START_MS = 100;

export interface CheckpointOptions {
  paths: Paths;
  /** Absolute. */
  extraFolders: readonly string[];
  store: Store;
}

/** The user's own words start a turn. */
export function promptOf(entry: Entry): string | undefined {
  return entry.type === 'message' && entry.message.role === 'user' ? entry.message.typed : undefined;
}

/** Loads nothing and reads nothing until a call may write, or a reply takes a while. */
export function createCheckpoints(options: CheckpointOptions): Checkpoints & { close(): Promise<void> } {
  const { store } = options;
  let loading: Promise<Recorder> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let checkedTurn: Entry | undefined;
  const recorder = () => (loading ??= import('./recorder.ts').then(({ Recorder }) => new Recorder(options)));

  async function catchUp() {
    // Once a turn, look at every file, for the few kinds of change that no event reports.
    const turn = store.getState().history.findLast((entry) => promptOf(entry) !== undefined);
    const thorough = turn !== checkedTurn;
    checkedTurn = turn;
    await (await recorder()).catchUp(thorough);
  }

  return {
    prepare() {
      clearTimeout(timer);
      // This only saves time and space. A fault that costs a copy shows again, and is reported, when a call needs it.
      timer = setTimeout(() => catchUp().catch(() => {}), HEAD_START_MS).unref();
    },
    async around(effects, run, signal) {
      clearTimeout(timer);
      return (await recorder()).around(effects, run, signal);
    },
    async recorded() {
      await loading?.then((loaded) => loaded.recorded()).catch(() => {});
    },
    async close() {
      clearTimeout(timer);
      await loading?.then((loaded) => loaded.close()).catch(() => {});
    },
  };
}
