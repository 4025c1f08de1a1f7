import { createStore } from 'zustand/vanilla';
import type { Agent } from '../../src/agent/handle.ts';
import type { State } from '../../src/store/state.ts';
import { questionDialog } from '../dialogs/question.ts';
import { createComposer } from '../editor/composer.ts';
import { replyLayout } from '../panes/reply.ts';
import { preloadMarkdown } from '../text/inline.ts';
import { onHighlighterLoaded } from '../text/lazy.ts';
import { callAttention } from './attention.ts';
import { commandsOf } from './commands.ts';
import { follow } from './follow.ts';
import { heldTerminal } from './hold.ts';
import type { Host, Screen, ScreenState } from './state.ts';
import { submit } from './submit.ts';

/** Keeps the agent's first question, and no other of its questions, behind the user's own dialogs. */
function dialogsFor(screen: Screen, [first]: State['questions']): ScreenState['dialogs'] {
  const { agent, dialogs } = screen.getState();
  if (dialogs.at(-1)?.questionId === first?.id) return dialogs;
  const own = dialogs.filter((dialog) => dialog.questionId === undefined);
  if (!first) return own;
  const dialog = questionDialog(first.question, (answer) => {
    // The next key must find neither this question nor one that has yet to be drawn.
    screen.setState({ dialogs: dialogsFor(screen, []) });
    agent.answer(first.id, answer);
  });
  return [...own, { ...dialog, questionId: first.id }];
}

function show(screen: Screen, conversation: State): void {
  const state = screen.getState();
  // The parser loads while the model thinks, so that a reply's first words are drawn with it.
  if (conversation.activity.kind !== 'idle') preloadMarkdown();
  const wasUndone = conversation.history.length < state.conversation.history.length;
  screen.setState({
    conversation,
    now: Date.now(),
    ...(conversation.activity !== state.conversation.activity && { since: Date.now() }),
    dialogs: dialogsFor(screen, conversation.questions),
    ...(state.held !== undefined && !heldTerminal({ ...state, conversation }) && { held: undefined }),
    ...(wasUndone && { tops: {}, picked: undefined, search: undefined }),
  });
}

/** The screen's state and what keeps it current. `setState({ agent })` shows another conversation. */
export function createScreen(first: Agent, host: Host): { screen: Screen; stop(): void } {
  const startingState = (agent: Agent): ScreenState => ({
    agent,
    conversation: agent.store.getState(),
    now: Date.now(),
    since: Date.now(),
    composer: createComposer({
      historyFile: host.historyFile,
      cwd: agent.store.getState().status.cwd,
      commands: () => commandsOf(screen),
      onSubmit: (text) => submit(screen, text),
    }),
    replies: replyLayout(),
    focus: 'chat',
    solo: false,
    tops: {},
    opened: new Map(),
    showsThinking: false,
    dialogs: [],
    typing: false,
  });
  const screen: Screen = { ...createStore(() => startingState(first)), host, layout: {} };
  const followAgent = (agent: Agent) => follow(agent.store, (conversation) => show(screen, conversation));

  const stopAttention = callAttention(screen);
  const stopHighlighting = onHighlighterLoaded(() => screen.setState({}));
  let stopFollowing = followAgent(first);
  screen.subscribe(({ agent, composer, dialogs }, before) => {
    if (agent === before.agent) return;
    stopFollowing();
    screen.setState({ ...startingState(agent), dialogs }, true);
    screen.getState().composer.setDraft(composer.text());
    stopFollowing = followAgent(agent);
  });
  return {
    screen,
    stop() {
      stopAttention();
      stopHighlighting();
      stopFollowing();
    },
  };
}
