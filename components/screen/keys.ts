import type { Mode } from '../../src/core/permission.ts';
import type { Dialog } from '../dialogs/dialog.ts';
import { chord, type Key } from '../editor/key.ts';
import { editExternally } from '../terminal/external-editor.ts';
import type { InputListener } from '../terminal/input.ts';
import { hold, release, waitingFor } from './hold.ts';
import { mouseRouter } from './mouse.ts';
import { followBoth, followEnd, pickNeighbour, scroll, scrollPage, setTop } from './moving.ts';
import { openSearch, pressInSearch } from './search.ts';
import type { Screen } from './state.ts';
import { stopKeysOf } from './stop-keys.ts';
import { attempt } from './submit.ts';

/** The pause after which a letter answers a question. */
const TYPING_PAUSE_MS = 800;

/** These work whatever dialog is open. */
const ALWAYS = new Set(['ctrl+l', 'ctrl+z', 'ctrl+o']);

const NEXT_MODE: Record<Mode, Mode> = { plan: 'ask', ask: 'auto', auto: 'plan', yolo: 'plan' };

/** Gives each key to the first that wants it: a held command, a dialog, the search, the draft, the panes. */
export function inputRouter(screen: Screen): InputListener {
  const onMouse = mouseRouter(screen);
  const state = screen.getState;
  const stopKeys = stopKeysOf(screen);
  let typingTimer: NodeJS.Timeout | undefined;

  function noteTyping() {
    if (!state().typing) screen.setState({ typing: true });
    clearTimeout(typingTimer);
    typingTimer = setTimeout(() => screen.setState({ typing: false }), TYPING_PAUSE_MS).unref();
  }

  function pressWhileHeld(terminal: number, pressed: string | undefined, bytes: string) {
    if (pressed === 'ctrl+t') return release(screen);
    if (pressed === 'ctrl+c' && stopKeys.pressWhileHeld()) return;
    // The command may end under the user's fingers, and a question follow.
    noteTyping();
    state().agent.terminals.type(terminal, bytes);
  }

  function pressInDialog(dialog: Dialog, key: Key): boolean {
    const { composer, typing } = state();
    const sharesKeys = dialog.awaitsLetter?.();
    const isPaging = chord(key).startsWith('page');
    if (sharesKeys && !isPaging && (typing || (key.kind === 'key' && composer.isOpen()))) return false;
    if (chord(key) === 'escape') dialog.dismiss();
    else if (dialog.press(key)) screen.setState({});
    else return !sharesKeys && !ALWAYS.has(chord(key));
    return true;
  }

  function pressInPanes(pressed: string): boolean {
    const { focus, solo, composer } = state();
    const step = pressed === 'up' ? -1 : pressed === 'down' ? 1 : undefined;
    if (!step || composer.isOpen()) return false;
    // With the mouse released, terminals send these keys for the wheel.
    if (solo) scroll(screen, focus, step);
    else if (focus === 'tools') pickNeighbour(screen, step);
    else return false;
    return true;
  }

  function pressInDraft(key: Key): boolean {
    const { composer, conversation, focus, solo, dialogs } = state();
    // What is typed now may be the password, and must not become a message.
    if (!dialogs[0] && waitingFor(conversation) === 'password') return false;
    if (key.kind !== 'key' && focus === 'tools' && !solo) screen.setState({ focus: 'chat' });
    return composer.handleKey(key);
  }

  function pressEscape() {
    const { solo, focus, picked, tops, dialogs, search } = state();
    if (dialogs[0]) dialogs[0].dismiss();
    else if (search) screen.setState({ search: undefined });
    else if (solo) screen.setState({ solo: false });
    else if (focus === 'tools' || picked || tops.chat || tops.tools) followBoth(screen);
    else stopKeys.stopTurn();
  }

  const shortcuts: Record<string, () => void> = {
    escape: pressEscape,
    tab: () => screen.setState({ focus: state().focus === 'chat' ? 'tools' : 'chat' }),
    'shift+tab': () => state().agent.setMode(NEXT_MODE[state().agent.store.getState().status.mode]),
    pageup: () => scrollPage(screen, -1),
    pagedown: () => scrollPage(screen, 1),
    'ctrl+home': () => setTop(screen, state().focus, { block: 0, row: 0 }),
    'ctrl+end': () => followEnd(screen, state().focus),
    'alt+t': () => screen.setState({ showsThinking: !state().showsThinking }),
    'ctrl+o': () => screen.setState({ solo: !state().solo }),
    'ctrl+f': () => state().dialogs[0] || openSearch(screen),
    'ctrl+t': () => hold(screen),
    'ctrl+l': screen.host.redraw,
    'ctrl+z': screen.host.suspend,
    'ctrl+d': () => state().composer.text() || screen.host.quit(),
    'ctrl+g': () =>
      attempt(screen, async () => {
        const { composer } = state();
        composer.setDraft(await screen.host.away(() => editExternally(composer.text())));
      }),
  };

  function press(key: Key) {
    const { dialogs, search } = state();
    const pressed = chord(key);
    if (dialogs[0] && pressInDialog(dialogs[0], key)) return;
    if (key.kind !== 'key' || pressed === 'backspace') noteTyping();
    const isUsed = search ? pressInSearch(screen, search, key) : pressInPanes(pressed) || pressInDraft(key);
    if (!isUsed) shortcuts[pressed]?.();
  }

  return (event, bytes) => {
    const { held, hint } = state();
    if (hint) screen.setState({ hint: undefined });
    if (event?.kind === 'mouse') {
      if (held === undefined) onMouse(event);
    } else if (held !== undefined) pressWhileHeld(held, event && chord(event), bytes);
    else if (event && chord(event) === 'ctrl+c') stopKeys.press(event, hint?.text);
    else if (event) press(event);
  };
}
