import * as z from 'zod';
import { defineTool } from '../core/tool.ts';
import { difference, diffView } from '../files/diff.ts';
import { readForChange, saveFile, sizeInWords } from '../files/disk.ts';
import { rewrite } from '../files/edit.ts';
import { absolutePath, type Folders } from '../files/paths.ts';
import type { Seen } from '../files/seen.ts';

const schema = z.object({ path: z.string().min(1), content: z.string() });

export function writeFile(folders: Folders, seen: Seen) {
  function plan({ path, content }: z.infer<typeof schema>) {
    if (path.endsWith('/')) throw new Error(`${path} names a folder, not a file.`);
    const file = absolutePath(path, folders);
    const existing = readForChange(file);
    const before = existing ?? Buffer.alloc(0);
    const known = before.length ? seen.compare(file, before) : 'current';
    if (known === 'unread') throw new Error(`${path} exists and you have not read it. Read it before you replace it.`);
    if (known === 'changed') throw new Error(`${path} has changed since you read it. Read it again first.`);
    const after = rewrite(before, content);
    return { file, existing, after, view: async () => diffView([await difference(path, before, after)]) };
  }

  return defineTool({
    name: 'write_file',
    description: 'Create a file and its folders, or replace a file that you have read.',
    schema,
    effects: ({ path }) => [{ kind: 'write', path: absolutePath(path, folders) }],
    preview: async (input) => plan(input).view(),
    async run(input) {
      // Nothing is awaited between the check and the write, so no other call can come between them.
      const { file, existing, after, view } = plan(input);
      saveFile(file, after);
      seen.note(file, after);
      const content = `${existing ? 'Replaced' : 'Created'} ${input.path} (${sizeInWords(after.length)}).`;
      return { content, view: await view() };
    },
  });
}
