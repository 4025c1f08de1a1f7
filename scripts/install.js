// Installs the locked dependencies when they are missing or out of date, so that every npm script works in a fresh clone.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);
const readManifest = (folder) => JSON.parse(readFileSync(new URL(`${folder}/package.json`, root), 'utf8'));
const isInstalled = ([name, version]) =>
  existsSync(new URL(`node_modules/${name}/package.json`, root)) &&
  readManifest(`node_modules/${name}`).version === version;

const { dependencies, devDependencies } = readManifest('.');
// A linked node_modules belongs to another checkout, and npm would empty it.
const isLinked = lstatSync(new URL('node_modules', root), { throwIfNoEntry: false })?.isSymbolicLink();

if (!isLinked && !Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  // During `npm install --global git+...` this inherits the outer command's settings, which the flags take back.
  const flags = ['--global=false', '--location=project', '--include=dev', '--dry-run=false', '--prefix=.'];
  const quiet = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  // Its output goes to stderr, because stdout may be an answer that the user is piping.
  execFileSync('npm', ['ci', ...flags, ...quiet], { cwd: fileURLToPath(root), stdio: ['ignore', 2, 2] });
}
