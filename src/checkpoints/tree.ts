import { basename } from 'node:path';
import type { PathState } from '../core/checkpoint.ts';
import type { Scope } from './coverage.ts';

export interface Node {
  state: PathState;
  /** Of a file: `state` holds for as long as the file has this stamp. */
  stamp?: string;
  /** What the node takes of its scope's allowance. */
  bytes: number;
  folder?: Folder;
}

export interface Folder {
  path: string;
  parent?: Folder;
  scope: Scope;
  nodes: Map<string, Node>;
  /** The names to look at in the next walk: `whole`, or only for what is marked `within`. */
  marked: Map<string, 'whole' | 'within'>;
}

export function emptyFolder(path: string, scope: Scope, parent?: Folder): Folder {
  return { path, parent, scope, nodes: new Map(), marked: new Map() };
}

export const pathIn = (folder: Folder, name: string) => (folder.parent ? `${folder.path}/${name}` : name);

/** Also marks the way down to the name, so that a walk passes through each folder above it. */
export function mark(folder: Folder, name: string, how: 'whole' | 'within'): void {
  if (!folder.parent) return;
  if (folder.marked.get(name) !== 'whole') folder.marked.set(name, how);
  mark(folder.parent, basename(folder.path), 'within');
}

export function* entriesIn(folder: Folder): Iterable<Node & { path: string }> {
  for (const [name, node] of folder.nodes) {
    yield { path: pathIn(folder, name), ...node };
    if (node.folder) yield* entriesIn(node.folder);
  }
}
