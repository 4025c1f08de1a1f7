import * as z from 'zod';
import { plural } from '../core/text.ts';
import { defineTool } from '../core/tool.ts';
import { difference, diffView } from '../files/diff.ts';
import { readForChange, saveFile } from '../files/disk.ts';
import { applyEdit } from '../files/edit.ts';
import { absolutePath, type Folders } from '../files/paths.ts';
import type { Seen } from '../files/seen.ts';

const schema = z.object({
  path: z.string().min(1),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

export function editFile(folders: Folders, seen: Seen) {
  function plan({ path, ...edit }: z.infer<typeof schema>) {
    const file = absolutePath(path, folders);
    const before = readForChange(file);
    if (!before) throw new Error(`${file} does not exist. Create it with write_file.`);
    const { bytes: after, count } = applyEdit(before, edit);
    return { file, before, after, count, view: async () => diffView([await difference(path, before, after)]) };
  }

  return defineTool({
    name: 'edit_file',
    description: 'Replace exact text in a file. old_string must occur once, unless replace_all. Omit line numbers.',
    schema,
    effects: ({ path }) => [{ kind: 'write', path: absolutePath(path, folders) }],
    preview: async (input) => plan(input).view(),
    async run(input) {
      const { file, before, after, count, view } = plan(input);
      saveFile(file, after);
      // An edit shows the model nothing of the rest of the file, so it does not count as reading it.
      if (seen.compare(file, before) === 'current') seen.note(file, after);
      return { content: `Edited ${input.path} (${plural(count, 'replacement')}).`, view: await view() };
    },
  });
}
