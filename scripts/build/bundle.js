import { build } from 'rolldown';
import { licenceNotices } from './licences.js';
import { applyPatches, readPatches } from './patches.js';

const FETCH_CLASSES = ['Headers', 'Response', 'FormData'];

/**
 * Bundles `entry` into `folder`/main.cjs, with a chunk for each `import()`, so that code is read only when it is used.
 * The format is CommonJS because V8's code cache is at hand only for scripts; so no module may await at its top level.
 */
export async function bundle(entry, folder, { patches, minify = true } = {}) {
  await build({
    input: { main: entry },
    platform: 'node',
    // Its `main` is UMD, whose `require` calls no bundler can follow.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
    // It finds its own native code. For node-pty and ripgrep, see their patches.
    external: ['sharp'],
    transform: {
      inject: Object.fromEntries(FETCH_CLASSES.map((name) => [name, ['#patches/fetch-classes.cjs', name]])),
      target: 'node26',
      jsx: 'react-jsx',
      define: { 'process.env.NODE_ENV': '"production"' },
    },
    plugins: [applyPatches(patches ?? (await readPatches())), licenceNotices()],
    onLog(level, log, report) {
      // An import that cannot be found would otherwise be left for the user's machine to fail on.
      report(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log);
    },
    checks: { pluginTimings: false },
    output: {
      dir: folder,
      cleanDir: true,
      format: 'cjs',
      strict: true,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      dynamicImportInCjs: false,
      comments: false,
      // V8 keeps a chunk's source, and takes two bytes a character unless all are narrow.
      charset: 'ascii',
      minify,
    },
  });
}
