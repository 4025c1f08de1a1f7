export interface Scene {
  thinking?: string;
  text: string;
  /** `job` is the newest job's id. */
  calls?(job: number): [name: string, input: Record<string, unknown>][];
}

const CLOCK = `// Writes a number of seconds as a clock: 3725 is "1:02:05".
export function clock(total) {
  const hours = Math.floor(total / 3600);
  const minutes = Math.floor(total / 60);
  const two = (n) => String(n).padStart(2, '0');
  return [hours, two(minutes), two(total % 60)].join(':');
}
`;

const TEST = `import { clock } from './clock.mjs';

const cases = { 59: '0:00:59', 61: '0:01:01', 3725: '1:02:05' };
for (const [seconds, wanted] of Object.entries(cases)) {
  const got = clock(seconds);
  if (got === wanted) console.log('\\x1b[32mpass\\x1b[0m', seconds, got);
  else {
    console.log('\\x1b[31mFAIL\\x1b[0m', seconds, got, 'wanted', wanted);
    process.exitCode = 1;
  }
}
`;

/** What is in the scratch folder at the start. `pauseMs` sets the pace of the progress bar. */
export const startingFiles = (pauseMs: number): Record<string, string> => ({
  'check-day.mjs': `import { clock } from './clock.mjs';

for (let hour = 1; hour <= 24; hour++) {
  for (let second = (hour - 1) * 3600; second < hour * 3600; second++) {
    const [h, m, s] = clock(second).split(':').map(Number);
    if (h * 3600 + m * 60 + s !== second) throw new Error('wrong at ' + second);
  }
  process.stdout.write('\\r\\x1b[36m' + '█'.repeat(hour) + '\\x1b[0m' + '░'.repeat(24 - hour) + ' ' + hour + '/24 hours');
  await new Promise((resume) => setTimeout(resume, ${pauseMs}));
}
console.log('\\nAll 86400 seconds are right.');
`,
  'release.sh': `read -r -p 'Save this as version 1.0? [y/n] ' answer
[ "$answer" = y ] && echo 1.0 > VERSION && echo 'Saved as 1.0.'
`,
});

const STEPS = ['write the clock and its test', 'make the test pass', 'check a whole day', 'save a version'];
const todo = (done: number): [string, Record<string, unknown>] => [
  'todo',
  {
    items: STEPS.map((text, index) => ({
      text,
      status: index < done ? 'completed' : index > done ? 'pending' : 'in_progress',
    })),
  },
];

export const WORK: Scene[] = [
  {
    thinking: 'One small function, and a test that covers the carry into hours.',
    text: "I'll write the function and a test for it.",
    calls: () => [
      todo(0),
      ['write_file', { path: 'clock.mjs', content: CLOCK }],
      ['write_file', { path: 'test.mjs', content: TEST }],
    ],
  },
  { text: 'Now to run the test.', calls: () => [todo(1), ['bash', { command: 'node test.mjs' }]] },
  {
    text: 'One case fails: 3725 s gives **62 minutes**, because the minutes never wrap at 60. Fixing that.',
    calls: () => [
      [
        'edit_file',
        { path: 'clock.mjs', old_string: 'Math.floor(total / 60);', new_string: 'Math.floor(total / 60) % 60;' },
      ],
      ['bash', { command: 'node test.mjs' }],
    ],
  },
  {
    text: 'All three pass. Next, every second of a day. Commands run in a real terminal, so you can watch the bar.',
    calls: () => [todo(2), ['bash', { command: 'node check-day.mjs' }]],
  },
  {
    text: 'The day checks out, so I will save a version.',
    calls: () => [todo(3), ['bash', { command: 'bash release.sh' }]],
  },
  {
    text: 'The script is waiting for an answer. I can type one, and so could you, with Ctrl+T.',
    calls: (job) => [['job', { id: job, input: 'y\n' }], todo(4)],
  },
];

const DONE = '`clock.mjs` is written, tested and saved as version 1.0.';

export const ENDING: Scene = { text: `${DONE} This was a scripted demo: no model was called.` };

export const RUNAWAY: Scene = {
  text: `${DONE}\n\nNow a mistake: a loop that never ends, and ignores signals. **Press Ctrl+C** to stop it.`,
  calls: () => [
    [
      'bash',
      { command: `trap '' INT TERM; for ((i = 1; ; i++)); do echo "still going: $i"; sleep 0.1; done`, timeout: 600 },
    ],
  ],
};

export const AFTERWARDS: Scene = {
  text: 'That is the end of the script. For a real model, use `/clear` and then `/login`.',
};
