import { type ContentBlock, RequestError, type SessionModeState, type StopReason } from '@agentclientprotocol/sdk';
import type { Agent } from '../../agent/handle.ts';
import { MEANINGS } from '../../commands/mode.ts';
import type { Command, Conversation } from '../../core/command.ts';
import { messageOf } from '../../core/errors.ts';
import type { Dispatch, Event } from '../../core/event.ts';
import { textOf } from '../../core/message.ts';
import { MODES } from '../../core/permission.ts';
import type { Question } from '../../core/question.ts';
import { callsOf } from '../../store/selectors.ts';
import { commandsFor, uiFor } from './commands.ts';
import type { Editor } from './editor.ts';
import { readPrompt } from './prompt.ts';
import { replayOf, toolCallOf, updatesOf } from './updates.ts';
import { contentOf } from './views.ts';

/** How often a running call's view is sent, since each is sent whole. */
const VIEW_MS = 200;
const STOP_REASONS = { done: 'end_turn', stopped: 'max_turn_requests', interrupted: 'cancelled' } as const;

export type Open = (conversation: Conversation, listener: Dispatch) => Promise<Agent>;

/** One conversation, driven by an editor. */
export async function openSession(open: Open, conversation: Conversation, editorFor: (id: string) => Editor) {
  /** What happened before the editor knew of the session. */
  let early: Event[] | undefined = [];
  const listener: Dispatch = (event) => void (early ? early.push(event) : forward(event));
  let agent = await open(conversation, listener);
  const state = () => agent.store.getState();
  const editor = editorFor(conversation.kind === 'resume' ? conversation.id : state().status.conversationId);
  const staleViews = new Set<string>();
  let offered = '';
  let cancels = 0;

  function forward(event: Event) {
    editor.tell(...updatesOf(event, state()));
    if (event.type === 'entry' && event.entry.type === 'notice') editor.notify(event.entry.level, event.entry.text);
    if (event.type === 'activity' && event.activity.kind === 'retrying') {
      editor.notify('warning', `${event.activity.cause} Starting the reply again.`);
    }
    if (event.type === 'asked') void ask(event.id, event.question);
    if (event.type === 'call-view') {
      if (staleViews.size === 0) setTimeout(sendViews, VIEW_MS).unref();
      staleViews.add(event.id);
    }
  }

  function sendViews() {
    for (const toolCallId of staleViews) {
      const view = state().running[toolCallId]?.view;
      if (view) editor.tell({ sessionUpdate: 'tool_call_update', toolCallId, content: contentOf(view, editor.cwd) });
    }
    staleViews.clear();
  }

  async function ask(id: number, question: Question) {
    const { answer } = agent;
    const call = callsOf(state().history).find((each) => each.id === question.callId && !each.result);
    answer(id, await editor.ask(question, call && toolCallOf(call, editor.cwd)));
  }

  /** The list grows as servers connect. */
  function offerCommands() {
    const availableCommands = commandsFor(agent).map(({ name, description, argumentHint: hint }) => ({
      name,
      description,
      input: hint ? { hint } : undefined,
    }));
    if (offered !== JSON.stringify(availableCommands)) {
      editor.tell({ sessionUpdate: 'available_commands_update', availableCommands });
    }
    offered = JSON.stringify(availableCommands);
  }

  function begin() {
    const events = early ?? [];
    early = undefined;
    // The rest is in the answer that opened the session, or in its replay.
    for (const event of events) if (event.type === 'entry' && event.entry.type === 'notice') forward(event);
    offerCommands();
  }

  /** As after `/trust`. The editor goes on using the same id, so an empty conversation keeps it too. */
  async function reopen(wanted: Conversation) {
    const { mode } = state().status;
    await agent.close();
    agent = await open(wanted.kind === 'new' ? { kind: 'new', id: editor.sessionId } : wanted, listener);
    if (state().status.mode !== mode) agent.setMode(mode);
  }

  const isIdle = () => state().activity.kind === 'idle';

  async function runCommand(command: Command, argument: string) {
    try {
      if (!isIdle() && !command.whileWorking) throw new Error(`/${command.name} cannot run during a turn.`);
      await command.run(argument, uiFor(editor, reopen));
    } catch (error) {
      editor.notify('error', messageOf(error));
    }
    // The command may have started a turn.
    if (isIdle()) return;
    await new Promise<void>((resolve) => {
      const stop = agent.store.subscribe(() => isIdle() && resolve(stop()));
    });
  }

  async function respond(blocks: ContentBlock[], isCancelled: () => boolean): Promise<StopReason> {
    const { text, attached } = await readPrompt(blocks);
    if (isCancelled()) return 'cancelled';
    if (!text && attached.length === 0) throw RequestError.invalidParams(undefined, 'the prompt is empty');
    const [, name, argument = ''] = text.match(/^\/(\S+)\s*(.*)/s) ?? [];
    const command = commandsFor(agent).find((each) => each.name === name);
    if (command) {
      await runCommand(command, `${argument}\n${textOf(attached)}`.trim());
      return 'end_turn';
    }
    const result = await agent.send(text, { attached });
    if (result.status !== 'failed') return STOP_REASONS[result.status];
    if (isCancelled()) return 'cancelled';
    throw new Error(result.text);
  }

  return {
    id: editor.sessionId,
    /** To be called once the editor has had the session's id. */
    begin,
    replay: () => editor.tell(...replayOf(state())),

    modes: (): SessionModeState => ({
      currentModeId: state().status.mode,
      availableModes: MODES.map((id) => ({ id, name: id, description: MEANINGS[id] })),
    }),

    setMode(id: string) {
      const mode = MODES.find((each) => each === id);
      if (!mode) throw RequestError.invalidParams(undefined, `the modes are ${MODES.join(', ')}`);
      agent.setMode(mode);
    },

    async prompt(blocks: ContentBlock[]): Promise<StopReason> {
      begin();
      const before = cancels;
      const reason = await respond(blocks, () => cancels > before);
      offerCommands();
      return cancels > before ? 'cancelled' : reason;
    },

    cancel() {
      cancels++;
      agent.interrupt();
    },

    close: () => agent.close(),
  };
}

export type Session = Awaited<ReturnType<typeof openSession>>;
