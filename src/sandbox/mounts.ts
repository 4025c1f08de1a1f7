import { readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { foldersUpFrom, isInside } from '../config/paths.ts';
import type { PathPolicy } from '../core/permission.ts';
import { readProc } from '../shell/processes.ts';

export type Access = 'write' | 'read' | 'none';

export interface Layer {
  path: string;
  access: Access;
}

/** Where services keep their sockets, including those that belong to another network namespace, as Docker's may. */
const RUN = '/run';
/** What some systems keep there that programs need. */
const NEEDED_IN_RUN = ['/run/current-system', '/run/opengl-driver', '/run/media'];

/** The policy as layers, each of which overrides those before it. The deepest path wins. */
export function layersOf({ writable, readOnly, hidden, visible }: PathPolicy): Layer[] {
  const layers = new Map<string, Access>();
  for (const path of visible) layers.set(path, 'read');
  for (const path of writable) layers.set(path, 'write');
  // A read-only entry takes writing away. It never uncovers what is hidden.
  const isOpen = (path: string) =>
    hidden.every((top) => !isInside(path, top) || writable.some((open) => isInside(open, top) && isInside(path, open)));
  for (const path of readOnly.filter(isOpen)) layers.set(path, 'read');
  for (const path of hidden) layers.set(path, 'none');
  return [...layers].map(([path, access]) => ({ path, access })).sort((a, b) => a.path.length - b.path.length);
}

export const accessTo = (path: string, layers: Layer[]): Access =>
  layers.findLast((layer) => isInside(path, layer.path))?.access ?? 'read';

/** Writable folders that lead to another layer. Renaming one would move that layer's protection away. */
export function foldersToPin(layers: Layer[]): string[] {
  const above = new Set(layers.flatMap(({ path }) => foldersUpFrom(path)));
  for (const { path } of layers) above.delete(path);
  return [...above].filter((folder) => accessTo(folder, layers) === 'write');
}

/**
 * Bubblewrap's arguments for the policy. A path that does not exist gets no mount, which would create it. A mount
 * falls away when the user replaces its file, so `version` tells the very files apart.
 */
export function mountsFor(policy: PathPolicy): { mounts: string[]; version: string } {
  const wanted = layersOf({
    ...policy,
    hidden: [RUN, ...policy.hidden, ...usersSockets()],
    visible: [...NEEDED_IN_RUN, ...policy.visible],
  });
  const layers: Layer[] = [];
  const folders = new Set<string>();
  let version = '';
  for (const layer of wanted) {
    const { path, access } = layer;
    if (access === accessTo(path, layers)) continue;
    const stats = statOf(path);
    // A command may have made a link where there was nothing, to have its target mounted.
    if (!stats || (access !== 'none' && !NEEDED_IN_RUN.includes(path) && realpathSync.native(path) !== path)) continue;
    if (stats.isDirectory()) folders.add(path);
    layers.push(layer);
    version += `${stats.ino}@${stats.birthtimeMs} `;
  }
  const pins = foldersToPin(layers).map((path): Layer => ({ path, access: 'write' }));
  const mounts = [...pins, ...layers]
    .sort((a, b) => a.path.length - b.path.length)
    .flatMap(({ path, access }) => {
      if (access !== 'none') return [access === 'write' ? '--bind' : '--ro-bind', path, path];
      return folders.has(path) ? ['--tmpfs', path] : ['--ro-bind', '/dev/null', path];
    });
  const emptied = layers.filter(({ path, access }) => access === 'none' && folders.has(path));
  return { mounts: [...mounts, ...emptied.flatMap(({ path }) => ['--remount-ro', path])], version };
}

/** A socket can be reached through a read-only mount, so each one that is bound outside the sandbox is covered. */
function usersSockets(): string[] {
  const bound = new Set([...readProc('net/unix').matchAll(/^(?:\S+ +){7}(\/.*)$/gm)].map(([, path = '']) => path));
  return [...bound]
    .filter((path) => !isInside(path, RUN))
    .flatMap((path) => {
      try {
        if (statOf(path)?.isSocket()) return realpathSync.native(path);
        // It was renamed after it was bound, as ssh does with a shared connection.
        const folder = realpathSync.native(dirname(path));
        const sockets = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isSocket());
        return sockets.map(({ name }) => join(folder, name));
      } catch {
        return []; // Gone, or closed to this user and so to commands.
      }
    });
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
