import { readFileSync } from 'node:fs';
import { beforeAll, expect, test, vi } from 'vitest';
import { matchFiles } from '../../components/editor/match.ts';
import { loadCount } from '../../components/text/lazy.ts';
import { markdownRows, markdownStream } from '../../components/text/markdown.ts';
import { plainRows } from '../../components/text/plain.ts';
import { viewRows } from '../../components/text/view.ts';
import { expectSound } from '../components/text/support.ts';

const sized = (unit: string, length: number) => unit.repeat(Math.ceil(length / unit.length)).slice(0, length);

async function timed<T>(name: string, work: () => T): Promise<Awaited<T>> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  process.stdout.write(`${name}: ${Math.round((user + system) / 1000)} ms of CPU\n`);
  return result;
}

beforeAll(async () => {
  markdownRows('`a`\n```ts\na', 80);
  await vi.waitUntil(() => loadCount() === 2, 20_000);
});

const code = readFileSync('components/editor/composer.ts', 'utf8');
const sentence = 'Months are **zero-based** in `Date`, so the test fails in the last week of each of them. ';
const REPLIES = {
  mixed: (length) =>
    sized(
      `## Step\n\n${sentence.repeat(4)}\n\n- ${sentence}\n- two\n\n\`\`\`ts\n${code.slice(2000, 2500)}\n\`\`\`\n\n`,
      length,
    ),
  paragraph: (length) => sized(sentence, length),
  code: (length) => `\`\`\`ts\n${sized(code, length)}`,
  table: (length) => `|a|b|\n|-|-|\n${sized(`|one|${sentence}|\n`, length)}`,
  japanese: (length) => sized('月は**ゼロ**から始まります。👍\n', length),
};

test.each(Object.keys(REPLIES))('a long %s reply streams to the rows that it has when whole', async (kind) => {
  for (const length of [20_000, 200_000]) {
    const source = `${REPLIES[kind](length)}\n\n`;
    const stream = markdownStream(80);
    await timed(`${kind}, ${length / 1000} KB`, () => {
      for (let end = 0; end < source.length; end += 133) stream(source.slice(0, end));
    });
    expect(stream(source, true)).toEqual(markdownRows(source, 80));
  }
});

test.each([
  'a',
  'a b ',
  ' ',
  '\t',
  '漢',
  '👍',
  '\u0301',
  '*a ',
  '[a](',
  '> ',
  '- ',
  '|',
  '`',
  '\x1b]',
  '\x1b[1;',
  'a@',
  '\n',
])('5 MB of %j is laid out', async (unit) => {
  const text = sized(unit, (5_000_000 / Buffer.byteLength(unit)) * unit.length);
  const name = JSON.stringify(unit);
  expectSound((await timed(`${name} plain`, () => plainRows(text, 80))).slice(-50), 80);
  expectSound((await timed(`${name} Markdown`, () => markdownRows(text, 80))).slice(-50), 80);
  expectSound(
    await timed(`${name} terminal`, () => viewRows({ kind: 'terminal', lines: [text] }, 80, { last: 50 })),
    80,
  );
});

test('a file is found among 100,000', async () => {
  const words = 'core server client util index router store model view parser render session'.split(' ');
  const word = (index: number) => words[Math.floor(index) % words.length];
  const paths = Array.from(
    { length: 100_000 },
    (_, n) => `packages/${word(n)}-${n % 97}/src/${word(n / 12)}/${word(n / 144)}${n}.ts`,
  )
    .join('\n')
    .split('\n');
  for (const query of ['', 's', 'router', 'srvrtr', 'parser99', 'pkgsrcview7ts']) {
    expect(await timed(`@${query}`, () => matchFiles(paths, query, () => true))).toHaveLength(50);
  }
  expect(await timed('@zzz', () => matchFiles(paths, 'zzz', () => true))).toEqual([]);
});
