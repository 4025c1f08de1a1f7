import { existsSync } from 'node:fs';
import { build } from '../../scripts/build/build.js';

/** vitest's global set-up: the end-to-end tests run the bundle. */
export async function setup() {
  if (existsSync('src/main.ts')) await build();
}
