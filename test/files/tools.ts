import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { textOf } from '../../src/core/message.ts';
import { fileTools } from '../../src/tools/file-tools.ts';
import { scratch } from '../support/scratch.ts';

/** The file tools, in a folder that holds these files. */
export function toolsIn(files = {}) {
  const folders = { cwd: scratch(files), home: scratch() };
  const { tools, seen } = fileTools(folders);
  const tool = (name) => tools.find((each) => each.name === name);
  const call = async (name, input) =>
    tool(name).run(tool(name).schema.parse(input), { signal: new AbortController().signal });
  return {
    ...folders,
    seen,
    tool,
    call,
    at: (name) => join(folders.cwd, name),
    bytes: (name) => readFileSync(join(folders.cwd, name)),
    read: async (path, range) => textOf((await call('read_file', { path, ...range })).content),
    write: (path, content) => call('write_file', { path, content }),
    edit: (path, old_string, new_string, replace_all) =>
      call('edit_file', { path, old_string, new_string, replace_all }),
  };
}

export const utf16le = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
export const utf16be = (text) => utf16le(text).swap16();
export const latin1 = (text) => Buffer.from(text, 'latin1');
