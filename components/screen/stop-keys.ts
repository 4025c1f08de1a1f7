import type { Key } from '../editor/key.ts';
import { release } from './hold.ts';
import { hint, isWorking, type Screen } from './state.ts';

/** Two presses this close together are one gesture. */
const DOUBLE_PRESS_MS = 1000;
const QUIT_WARNING = 'Press Ctrl+C again to quit';

const isRecent = (time: number) => performance.now() - time < DOUBLE_PRESS_MS;

/** What Ctrl+C means, which depends on what it has just done. */
export function stopKeysOf(screen: Screen) {
  let stoppedAt = Number.NEGATIVE_INFINITY;
  let passedOnAt = Number.NEGATIVE_INFINITY;

  /** False if there is no turn to stop. */
  function stopTurn(): boolean {
    const { agent, composer } = screen.getState();
    if (!isWorking(agent.store.getState())) return false;
    stoppedAt = performance.now();
    const unsent = agent.interrupt();
    if (unsent.length > 0) composer.setDraft([...unsent, composer.text()].filter(Boolean).join('\n'));
    return true;
  }

  return {
    stopTurn,

    /** `shownHint` is what the status bar said when the key was pressed. */
    press(key: Key, shownHint: string | undefined): void {
      const { composer, dialogs, search } = screen.getState();
      if (stopTurn() || isRecent(stoppedAt)) return;
      if (dialogs[0]) dialogs[0].dismiss();
      else if (search) screen.setState({ search: undefined });
      else if (composer.handleKey(key)) return;
      else if (composer.text()) composer.clear();
      else if (shownHint === QUIT_WARNING) screen.host.quit();
      else hint(screen, QUIT_WARNING);
    },

    /** False for a first press, which belongs to the command. */
    pressWhileHeld(): boolean {
      if (!isRecent(passedOnAt)) {
        passedOnAt = performance.now();
        return false;
      }
      release(screen);
      stopTurn();
      return true;
    },
  };
}
