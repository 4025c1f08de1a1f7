// The package is a few lines that find the binary beside themselves. Loading them unbundled, or even resolving their
// name, would start Node's ES module loader, so they are bundled, and told where the installed package is.
export default {
  '@vscode/ripgrep/lib/index.js': [
    [
      "import { createRequire } from 'node:module';",
      `import { existsSync, realpathSync } from 'node:fs';
      import { createRequire } from 'node:module';`,
    ],
    [
      'createRequire(import.meta.url)',
      `createRequire(realpathSync.native(createRequire(__filename).resolve.paths('@vscode/ripgrep')
        .map((folder) => folder + '/@vscode/ripgrep/package.json').find(existsSync)))`,
    ],
  ],
};
