import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { transcriptOf } from '../../src/agent/transcript.ts';
import { type Entry, entryFor, historyOf } from '../../src/core/entry.ts';
import { note, text } from '../../src/core/message.ts';
import { toldOf } from '../../src/store/selectors.ts';

const reply = (...ids: string[]) =>
  entryFor({
    role: 'assistant',
    parts: ids.map((id) => ({ type: 'call', id, name: 'bash', input: {} })),
    origin: { service: '', model: '' },
  });
const result = (callId: string) =>
  entryFor({ role: 'result', callId, outcome: 'ok', content: [text('ok')], view: { kind: 'text', text: '' }, ms: 0 });

test('each call is followed by one result, in the order of the calls, and a stray result is left out', () => {
  const history = [reply('a', 'b', 'c'), result('c'), entryFor(note('aside')), result('a'), result('stray')];
  expect(transcriptOf(history)).toMatchObject([
    { role: 'assistant' },
    { callId: 'a', outcome: 'ok' },
    { callId: 'b', outcome: 'interrupted' },
    { callId: 'c', outcome: 'ok' },
    { role: 'user' },
  ]);
});

test('a transcript that was handed out does not change as the conversation goes on', () => {
  const history = [reply('a')];
  const before = transcriptOf(history);
  expect(transcriptOf([...history, result('a')])).toMatchObject([{}, { outcome: 'ok' }]);
  expect(before).toMatchObject([{}, { outcome: 'interrupted' }]);
});

test('a conversation that is read as it grows, through undo, redo and compaction, reads like one that is resumed', async () => {
  const id = fc.constantFrom(...'abcd');
  const entry = fc.oneof(
    id.map(reply),
    id.map(result),
    id.map((words) => entryFor(note(words))),
    fc.record({ type: fc.constant('told'), topic: id, text: id }),
    fc.record({ type: fc.constant('compaction'), kept: fc.nat(4), summary: fc.option(id, { nil: undefined }) }),
    fc.record({ type: fc.constant('rewind'), to: fc.nat(20) }),
  );
  const same = fc.property(fc.array(fc.tuple(entry, fc.boolean()), { minLength: 10, maxLength: 30 }), (steps) => {
    const log: Entry[] = [];
    for (const [next, isRead] of steps) {
      log.push(structuredClone(next));
      if (!isRead) continue;
      const [history, resumed] = [historyOf(log), historyOf(structuredClone(log))];
      expect([transcriptOf(history), toldOf(history)]).toEqual([transcriptOf(resumed), toldOf(resumed)]);
    }
  });
  await fc.assert(same, { seed: 1, numRuns: 200 });
});
