import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onCleanup } from './cleanup.ts';
import { startModelServer } from './model-server.ts';

/** A model server that ends with the test. */
export async function serve(script, options?) {
  const server = await startModelServer(script, options);
  onCleanup(() => server.close());
  return server;
}

export const call = (name: string, input = {}) => ({ calls: [{ name, input }] });
export const bash = (command: string) => call('bash', { command });

export const resultsIn = (request): string[] =>
  request.turns.filter((turn) => turn.role === 'result').map((turn) => turn.text);

/** Everything that a request says, as one text. */
export const wordsIn = (request): string => request.turns.map((turn) => turn.text).join('\n');

export const jsonLines = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** The files that the agent keeps under a home folder's state, by path. */
export function stateFiles(home: string, part = ''): Record<string, string> {
  const entries = readdirSync(join(home, '.local/state/coding-agent', part), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(files.map((file) => [file, readFileSync(file, 'utf8')]));
}

/** Presses a key once the question is on screen and listening. */
export async function answer(app, question: string | RegExp, key: string) {
  await app.waitFor((text) => text.match(question) && !text.includes('stop typing'));
  app.type(key);
}
