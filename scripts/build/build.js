import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const INPUTS = ['src', 'components', 'patches', 'scripts/build', 'package.json', 'package-lock.json', 'tsconfig.json'];
const FINGERPRINT = join(ROOT, 'dist/.fingerprint');

function addToHash(hash, path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isFile()) hash.update(`${path}\0`).update(readFileSync(path));
  else if (stats) for (const name of readdirSync(path).sort()) addToHash(hash, join(path, name));
  return hash;
}

/** Brings dist/ up to date. `readable` keeps names and lines, for a profiler or a debugger. */
export async function build({ readable = false } = {}) {
  const hash = createHash('sha256').update(String(readable));
  for (const input of INPUTS) addToHash(hash, join(ROOT, input));
  const fingerprint = hash.digest('hex');
  if (existsSync(FINGERPRINT) && readFileSync(FINGERPRINT, 'utf8') === fingerprint) return;
  const { bundle } = await import('./bundle.js');
  await bundle(join(ROOT, 'src/main.ts'), join(ROOT, 'dist'), { minify: !readable });
  writeFileSync(FINGERPRINT, fingerprint);
}
