import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const FOLDER = new URL('../../patches/', import.meta.url);

/** Every `patches/*.patch.js` maps a library's files to pairs of old text and new. */
export async function readPatches() {
  const patches = [];
  for (const name of readdirSync(FOLDER).filter((name) => name.endsWith('.patch.js'))) {
    const { default: files } = await import(new URL(name, FOLDER).href);
    for (const [file, edits] of Object.entries(files)) patches.push({ name, file, edits });
  }
  return patches;
}

/** A bundler plugin that edits libraries as they are read, and fails when a patch no longer fits. */
export function applyPatches(patches) {
  const isFile = (id, file) => id.endsWith(`/node_modules/${file}`);
  return {
    name: 'patches',
    resolveId: {
      filter: { id: /^#patches\// },
      handler: (id) => fileURLToPath(new URL(id.slice('#patches/'.length), FOLDER)),
    },
    transform: {
      filter: { id: patches.map(({ file }) => `**/node_modules/${file}`) },
      handler(code, id) {
        for (const { name, file, edits } of patches.filter(({ file }) => isFile(id, file))) {
          for (const [before, after] of edits) {
            const parts = code.split(before);
            if (parts.length !== 2) this.error(`${name} no longer applies: ${file} must hold this once:\n${before}`);
            code = parts.join(after);
          }
        }
        return code;
      },
    },
    buildEnd(error) {
      if (error) return;
      const ids = [...this.getModuleIds()];
      for (const { name, file } of patches) {
        const [library] = file.match(/^(@[^/]+\/)?[^/]+\//);
        if (ids.some((id) => id.includes(`/node_modules/${library}`)) && !ids.some((id) => isFile(id, file))) {
          this.error(`${name} no longer applies: ${file} is not in the bundle`);
        }
      }
    },
  };
}
