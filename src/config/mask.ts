import { keyValues } from '../providers/keys.ts';
import type { Env } from './paths.ts';
import type { Setup } from './setup.ts';

/** Gives the function that hides every key in a text: those of the environment and of `.env`, and those saved by now. */
export function createMask(env: Env, { serviceEnv, credentials }: Setup): (text: string) => string {
  return (text) => {
    const keys = new Set([env, serviceEnv].flatMap((source) => keyValues({ env: source, credentials })));
    // One key may be the start of another.
    const longestFirst = [...keys].sort((a, b) => b.length - a.length);
    return longestFirst.reduce((rest, key) => rest.replaceAll(key, '[key]'), text);
  };
}
