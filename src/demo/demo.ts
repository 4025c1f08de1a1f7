import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Paths } from '../config/paths.ts';
import type { Launch } from '../config/setup.ts';
import { type Message, type Part, textOf } from '../core/message.ts';
import { NO_USAGE, type Provider } from '../core/provider.ts';
import { AFTERWARDS, ENDING, RUNAWAY, type Scene, startingFiles, WORK } from './script.ts';

const NAME = 'scripted demo';

/** A scratch folder and a scripted model. On screen it goes at a pace that can be read, and ends in a runaway. */
export function createDemo(given: Launch, onScreen: boolean) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'coding-agent-demo-')));
  const remove = () => rmSync(root, { recursive: true, force: true });
  process.once('exit', remove);
  const cwd = join(root, 'clock');
  const paths: Paths = { cwd, workspace: cwd, home: root, config: join(root, 'config'), state: join(root, 'state') };
  mkdirSync(cwd);
  for (const [name, text] of Object.entries(startingFiles(onScreen ? 170 : 10))) writeFileSync(join(cwd, name), text);
  const env = { ...given.env, PATH: `${dirname(process.execPath)}:${given.env.PATH}` };
  return {
    launch: { ...given, paths, env, flags: {} } as Launch,
    provider: scriptedProvider([...WORK, onScreen ? RUNAWAY : ENDING], onScreen),
  };
}

function scriptedProvider(scenes: Scene[], paced: boolean): Provider {
  return {
    model: { name: NAME, id: NAME, contextWindow: 200_000, priced: true },
    async reply({ messages }, { signal, onDelta }) {
      const played = messages.filter((message) => message.role === 'assistant' && message.origin.model === NAME).length;
      const scene = scenes[played] ?? AFTERWARDS;
      const pause = (ms: number) => (paced ? sleep(ms, undefined, { signal }) : undefined);
      const stream = async (type: 'thinking' | 'text' | 'arguments', text: string) => {
        for (const piece of text.match(type === 'arguments' ? /.{1,16}/gs : /\S+\s*/g) ?? []) {
          onDelta({ type, text: piece });
          await pause(type === 'arguments' ? 20 : 55);
        }
      };

      const parts: Part[] = [];
      await pause(played === 0 ? 400 : 1400);
      for (const type of ['thinking', 'text'] as const) {
        const text = scene[type];
        if (!text) continue;
        await stream(type, text);
        parts.push({ type, text });
      }
      for (const [name, input] of scene.calls?.(newestJob(messages)) ?? []) {
        onDelta({ type: 'call', name });
        await stream('arguments', JSON.stringify(input));
        parts.push({ type: 'call', id: '', name, input });
      }
      return {
        parts,
        origin: { service: NAME, model: NAME },
        stop: scene.calls ? 'calls' : 'end',
        usage: NO_USAGE,
        costUsd: 0,
      };
    },
  };
}

function newestJob(messages: readonly Message[]): number {
  const results = messages.map((message) => (message.role === 'result' ? textOf(message.content) : '')).join('\n');
  return Number([...results.matchAll(/\bjob (\d+)/gi)].at(-1)?.[1] ?? 0);
}
