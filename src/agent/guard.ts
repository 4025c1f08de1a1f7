import type { Call, ResultMessage } from '../core/message.ts';
import { oncePer } from '../core/once.ts';
import type { Store } from '../store/store.ts';

const NUDGE_AT = 3;
const PAUSE_AT = 5;
const LONGEST_CYCLE = 6;

/** What differs between two runs without being progress. */
const NOISE = new RegExp(
  [
    /\b\d{4}-\d\d-\d\d(?:T[\d:.]+)?/, // a date
    /\b\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?/, // a time of day
    /\b1\d{9}(?:\d{3}){0,3}(?:\.\d+)?\b/, // a Unix time
    /\b(?:\d+m)?\d+(?:\.\d+)? ?(?:[nuµm]?s|secs?|seconds?|milliseconds?|min|minutes?)\b/, // a duration
    /\b(?:duration|elapsed|took|time)(?:_?ms)?\W{0,4}\d+(?:\.\d+)?/,
    /\b(?:p?pid|process|job)\W{0,4}\d+/, // a process or job
    /\(node:\d+\)|\[\d+\] \d+/,
    /\b0x[\da-f]{6,}|\/tmp\/tmp[\w.-]+/, // an address or a temporary name
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'gi',
);

interface Step {
  calls: string;
  results: ResultMessage[];
}

interface Verdict {
  kind: 'nudge' | 'pause';
  text: string;
}

/** Notices a turn that gets nowhere: the same steps with the same results, alone or in a short cycle. */
export function createGuard(store: Store) {
  let steps: Step[] = [];

  const waitsForJob = ({ input }: Call) =>
    store.getState().jobs.some((job) => {
      const watches = String(input.id) === String(job.id) && !input.input;
      return job.endedAt === undefined && (watches || /^sleep \d/.test(String(input.command)));
    });

  return {
    judge(calls: Call[], results: ResultMessage[]): Verdict | undefined {
      if (calls.every(waitsForJob)) return undefined;
      const step = { calls: JSON.stringify(calls.map(({ name, input }) => [name, input])), results };
      steps = [...steps, step].slice(-PAUSE_AT * LONGEST_CYCLE);
      const names = [...new Set(calls.map((call) => call.name))].join(', ');
      for (let length = 1; length <= LONGEST_CYCLE; length++) {
        const repeated = stepsInCycle(steps, length);
        if (repeated >= PAUSE_AT * length) {
          steps = [];
          return {
            kind: 'pause',
            text: `The model is going in circles: the same calls (${names}) gave the same results ${PAUSE_AT} times.`,
          };
        }
        if (repeated === NUDGE_AT * length) {
          return {
            kind: 'nudge',
            text: `You have made the same calls ${NUDGE_AT} times with the same results. Try another way, or say what is blocking you.`,
          };
        }
        // A longer cycle would only be this one again.
        if (repeated > NUDGE_AT * length) return undefined;
      }
      return undefined;
    },
  };
}

/** How many of the last steps follow a cycle of this length. */
function stepsInCycle(steps: Step[], length: number): number {
  let count = length;
  while (count < steps.length && isSame(steps.at(-count - 1), steps.at(length - count - 1))) count++;
  return count;
}

/** Results are read only once the calls repeat, which few do. */
const isSame = (a?: Step, b?: Step) => a && b && a.calls === b.calls && gistOf(a) === gistOf(b);

const gistOf = oncePer(({ results }: Step): string =>
  results
    .flatMap(({ content, view }) => {
      // Each run saves its output under a new name.
      const saved = view.kind === 'terminal' ? view.outputFile : undefined;
      return content.map((part) =>
        part.type === 'image' ? part.data : (saved ? part.text.replaceAll(saved, '') : part.text).replace(NOISE, ''),
      );
    })
    .join('\0'),
);
