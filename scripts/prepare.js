// npm runs this before it packs the project, and so also when it installs it from a git URL.
//
// For `npm install --global git+...`, npm makes a temporary clone and runs `npm install` there with --global still
// set. That replaces the folder being installed with a link to the clone, which is about to be deleted, so the folder
// is put back here. Naming node-pty in bundleDependencies makes npm wait for this before it unpacks anything there.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import './build.js';

const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix, npm_package_name: name } = process.env;
if (isGitInstall && prefix) {
  const installed = join(prefix, 'lib/node_modules', name);
  if (existsSync(installed) && realpathSync(installed) === process.cwd()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
