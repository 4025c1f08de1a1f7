import * as z from 'zod';
import { defineTool } from '../core/tool.ts';
import { absolutePath, type Folders } from '../files/paths.ts';
import { readPath } from '../files/read.ts';
import type { Seen } from '../files/seen.ts';

export const readFile = (folders: Folders, seen: Seen) =>
  defineTool({
    name: 'read_file',
    description: 'Read a text file as numbered lines, or view an image. offset (from 1) and limit count lines.',
    schema: z.object({ path: z.string().min(1), offset: z.int().min(0).optional(), limit: z.int().min(1).optional() }),
    effects: ({ path }) => [{ kind: 'read', path: absolutePath(path, folders) }],
    async run({ path, ...range }, { signal }) {
      const { content, summary } = await readPath(absolutePath(path, folders), { ...range, seen, signal });
      return { content, view: { kind: 'text', text: '', summary } };
    },
  });
