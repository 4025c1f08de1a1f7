import type { State } from '../../src/store/state.ts';
import type { Store } from '../../src/store/store.ts';
import { isWorking } from './state.ts';

/** Just over 20 frames a second. */
const FRAME_MS = 47;
const CLOCK_MS = 1000;

/**
 * Passes on the store's state once a frame at most, and once a second while the agent works, for the clocks.
 * A question, and the first change after a pause, do not wait. No timer runs while the agent is idle.
 */
export function follow(store: Store, show: (state: State) => void): () => void {
  let shownAt = Number.NEGATIVE_INFINITY;
  let isDue = false;
  let cancel = () => {};

  function showAfter(ms: number) {
    cancel();
    if (ms > 0) {
      const timer = setTimeout(showNow, ms);
      cancel = () => clearTimeout(timer);
    } else {
      // Not at once: changes come in bursts, and the agent's next request should leave before the frame is drawn.
      const immediate = setImmediate(showNow);
      cancel = () => clearImmediate(immediate);
    }
  }

  function showNow() {
    const state = store.getState();
    shownAt = performance.now();
    isDue = false;
    if (isWorking(state)) showAfter(CLOCK_MS);
    show(state);
  }

  const unsubscribe = store.subscribe((state, before) => {
    if (state.questions !== before.questions) showAfter(0);
    else if (!isDue) showAfter(shownAt + FRAME_MS - performance.now());
    isDue = true;
  });
  showNow();
  return () => {
    unsubscribe();
    cancel();
  };
}
