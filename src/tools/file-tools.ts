import type { Tool } from '../core/tool.ts';
import type { Folders } from '../files/paths.ts';
import { Seen } from '../files/seen.ts';
import { editFile } from './edit-file.ts';
import { readFile } from './read-file.ts';
import { writeFile } from './write-file.ts';

/** The three file tools, and their shared record of what the model has read. */
export function fileTools(folders: Folders): { tools: Tool[]; seen: Seen } {
  const seen = new Seen();
  return { tools: [readFile(folders, seen), writeFile(folders, seen), editFile(folders, seen)], seen };
}
