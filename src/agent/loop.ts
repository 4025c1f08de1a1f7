// An agent is a prompt, some tools and this loop: ask the model, run the calls in its reply, and ask again.
import { callsIn, note, textOf } from '../core/message.ts';
import { brief } from './briefing.ts';
import { runCalls } from './calls.ts';
import { createGuard } from './guard.ts';
import { createReplyCheck } from './reply-check.ts';
import { requestReply } from './request.ts';
import { addMessage, type Inbox, setActivity, type Turn } from './turn.ts';

/** Works until the model has answered, and resolves to the answer. An interrupt, a limit or a failure throws. */
export async function runLoop(turn: Turn, inbox: Inbox): Promise<string> {
  const { signal, limits, hooks } = turn;
  const guard = createGuard(turn.store);
  const isComplete = createReplyCheck(turn);
  let sentBack = false;

  while (true) {
    await limits.takeStep(signal);
    turn.step++;

    // Think: tell the model what is new, and stream its reply.
    await brief(turn, inbox);
    setActivity(turn, 'thinking');
    const { message, stop } = await requestReply(turn);

    // Act and observe: each call's result joins the history, from which the next request is made.
    const calls = callsIn(message);
    if (calls.length > 0) {
      setActivity(turn, 'running');
      const results = await runCalls(turn, calls);
      signal.throwIfAborted();
      const circling = guard.judge(calls, results);
      if (circling?.kind === 'nudge') addMessage(turn, note(circling.text));
      if (circling?.kind === 'pause') await limits.pause(circling.text, signal);
    }

    // A complete reply with no call is the answer, unless the user or a hook has more to say.
    const complete = await isComplete(message, stop);
    if (!complete || calls.length > 0 || inbox.hasMessage()) continue;
    await turn.checkpoints.recorded();
    signal.throwIfAborted();
    const objection = await hooks.beforeStop(sentBack, signal);
    if (!objection) return textOf(message.parts).trim();
    addMessage(turn, note(objection));
    sentBack = true;
  }
}
