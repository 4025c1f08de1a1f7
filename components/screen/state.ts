import type { StoreApi } from 'zustand/vanilla';
import type { Agent } from '../../src/agent/handle.ts';
import type { Conversation } from '../../src/core/command.ts';
import type { NoticeLevel } from '../../src/core/entry.ts';
import type { View } from '../../src/core/view.ts';
import type { State } from '../../src/store/state.ts';
import type { Dialog } from '../dialogs/dialog.ts';
import type { ComposerModel } from '../editor/composer.ts';
import type { ReplyLayout } from '../panes/reply.ts';
import type { Anchor } from '../panes/scroll.ts';
import type { Layout, PaneName } from './layout.ts';
import type { Search } from './search.ts';

/** Everything that is drawn. React keeps no state of its own, so the app can be mounted again at any moment. */
export interface ScreenState {
  agent: Agent;
  /** The agent's state as of the last frame. */
  conversation: State;
  now: number;
  /** When the agent began what it is doing now, such as this step's reply or its calls. */
  since: number;
  composer: ComposerModel;
  replies: ReplyLayout;
  focus: PaneName;
  /** The focused pane is shown alone, with no borders, and the mouse is the terminal's. */
  solo: boolean;
  /** Each pane's first row. A pane with none follows its end. */
  tops: Partial<Record<PaneName, Anchor>>;
  /** The id of the call that the user chose in the tool pane. */
  picked?: string;
  /** Calls that are shown in full while the tool pane is scrolled, as they were then, so that nothing moves. */
  opened: ReadonlyMap<string, View>;
  showsThinking: boolean;
  /** The first is the one to show. */
  dialogs: readonly Dialog[];
  search?: Search;
  /** The id of the terminal that has the keyboard. */
  held?: number;
  /** The user typed a moment ago, so a letter is part of a sentence and no answer. */
  typing: boolean;
  /** Shown in the status bar until the next key, or for a few seconds. */
  hint?: { level: NoticeLevel; text: string };
}

/** What the screen needs of the program around it. */
export interface Host {
  open(conversation: Conversation): Promise<Agent>;
  historyFile: string;
  quit(): void;
  /** Sends codes that draw nothing, such as the bell, to the terminal. */
  write(codes: string): void;
  redraw(): void;
  suspend(): void;
  /** Lends the terminal to another program. */
  away<T>(task: () => Promise<T>): Promise<T>;
}

export interface Screen extends StoreApi<ScreenState> {
  host: Host;
  /** Where the panes were last drawn. */
  layout: Layout;
}

export const isWorking = ({ activity, running }: State): boolean =>
  activity.kind !== 'idle' || Object.keys(running).length > 0;

const HINT_MS = 5000;

export function hint(screen: Screen, text: string, level: NoticeLevel = 'info'): void {
  const shown = { level, text };
  screen.setState({ hint: shown });
  setTimeout(() => screen.getState().hint === shown && screen.setState({ hint: undefined }), HINT_MS).unref();
}
