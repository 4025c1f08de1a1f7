// The package is a few lines that find the binary beside themselves. Loading them unbundled would start Node's ES
// module loader, so they are bundled, and told where the installed package is.
export default {
  '@vscode/ripgrep/lib/index.js': [
    ['createRequire(import.meta.url)', "createRequire(createRequire(__filename).resolve('@vscode/ripgrep'))"],
  ],
};
