import { expect, test } from 'vitest';
import { createGuard } from '../../src/agent/guard.ts';
import { createStore } from '../../src/store/store.ts';

/** The steps, counted from one, at which the guard speaks. A step is its input and what came back. */
function verdicts(count: number, step: (index: number) => [object, string], jobs = []) {
  const store = createStore({});
  store.dispatch({ type: 'jobs', jobs });
  const guard = createGuard(store);
  return Array.from({ length: count }, (_, index) => {
    const [input, text] = step(index);
    const verdict = guard.judge([{ name: 'bash', input }], [{ content: [{ type: 'text', text }], view: {} }]);
    return verdict ? [`${verdict.kind} ${index + 1}`] : [];
  }).flat();
}

test('the same call with the same result gets a nudge at three and a pause at five', () => {
  expect(verdicts(5, () => [{ command: 'make' }, 'failed'])).toEqual(['nudge 3', 'pause 5']);
});

test.each([2, 3, 6])('so does a cycle of %i', (length) => {
  const step = (index) => [{ command: `step ${index % length}` }, 'same'];
  expect(verdicts(5 * length, step)).toEqual([`nudge ${3 * length}`, `pause ${5 * length}`]);
});

test.each([
  (n) => `1 failed in 0.${n}4s`,
  (n) => `Duration ${n}12 ms`,
  (n) => `real\t0m${n}.204s`,
  (n) => `# duration_ms ${n}.5`,
  (n) => `2027-01-0${n}T10:00:0${n}.123Z refused`,
  (n) => `Tue Jan  5 17:0${n}:11 UTC 2027`,
  (n) => `at 179917000${n}123`,
  (n) => `error (pid ${n}041)`,
  (n) => `(node:${n}23) Warning`,
])('durations, times and pids are not progress: %#', (output) => {
  expect(verdicts(5, (index) => [{ command: 'test' }, output(index + 1)])).toEqual(['nudge 3', 'pause 5']);
});

test('work that repeats but gets somewhere is never stopped', () => {
  expect(verdicts(30, (index) => [{ command: 'test' }, `${30 - index} failed in 2s`])).toEqual([]);
  const editThenTest = (index) => (index % 2 ? [{ command: 'test' }, '1 failed'] : [{ edit: index }, 'ok']);
  expect(verdicts(30, editThenTest)).toEqual([]);
});

test('waiting on a live job is never stopped, but waiting on an ended one is', () => {
  const wait = () => [{ id: 1, wait: 30 }, 'no new output'];
  expect(verdicts(20, wait, [{ id: 1 }])).toEqual([]);
  expect(verdicts(5, wait, [{ id: 1, endedAt: 1 }])).toEqual(['nudge 3', 'pause 5']);
});
