import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseLog } from '../../src/sessions/format.ts';
import { callsOf, planOf } from '../../src/store/selectors.ts';
import { createStore } from '../../src/store/store.ts';
import { startProgram } from '../support/program.ts';
import { scratch } from '../support/scratch.ts';
import { serve, wordsIn } from '../support/served.ts';

// Every later release must open this file as it is. Never regenerate it: add a sample beside it for a new version.
const SAMPLE = readFileSync(new URL('version-1.jsonl', import.meta.url), 'utf8');

test('a conversation of version 1 opens whole', () => {
  const { log, history, spent } = createStore({}, parseLog('sample', Buffer.from(SAMPLE))).getState();
  expect(log).toHaveLength(38);
  expect(callsOf(history).map(({ name, result }) => `${name} ${result.view.kind}`)).toEqual([
    'todo plan',
    'write_file diff',
    'bash terminal',
    'bash terminal',
    'read_file text',
    'task subagent',
  ]);
  expect(planOf(history)).toEqual([{ text: 'greet', status: 'in_progress' }]);
  expect(spent.costUsd).toBeCloseTo(0.0597, 3);
});

test('it is drawn, and goes on with its summary, its image and its mode, less the turn that was undone', async () => {
  const server = await serve(['Going on.']);
  const home = scratch({ '.local/state/coding-agent/sessions/elsewhere/sample.jsonl': SAMPLE });
  const app = startProgram(['-r', 'sample', 'go on'], { url: server.url, home });
  const screen = await app.waitFor('Going on.');
  expect(screen).toMatch(/It says hello\..* ask/s);
  expect(screen).not.toContain('remove it');
  expect(wordsIn(server.requests[0])).toMatch(
    /write a greeting.*The greeting was written.*echo mine.*héllo 你好.*go on/s,
  );
  expect(wordsIn(server.requests[0])).not.toMatch(/Starting|remove it/);
  expect(JSON.stringify(server.requests[0].body)).toContain('image/png');
  expect(server.rejections).toEqual([]);
});
