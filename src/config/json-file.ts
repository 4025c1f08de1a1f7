import { existsSync, readFileSync, statSync } from 'node:fs';
import { messageOf, UsageError } from '../core/errors.ts';
import { saveFile, savePrivateFile } from '../files/disk.ts';

const LARGEST_FILE = 1 << 20;

/** A settings file's text, or nothing where there is no such file. */
export function readSettingsText(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > LARGEST_FILE) throw new Error('it is larger than 1 MB');
    return new TextDecoder().decode(readFileSync(file));
  } catch (error) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(error)}.`);
  }
}

/** Reads an object from JSON that may have comments and trailing commas. A missing or empty file is `{}`. */
export async function readJsonFile(file: string): Promise<Record<string, unknown>> {
  const text = readSettingsText(file);
  if (!text) return {};
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const errors: Parameters<typeof parse>[1] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    const problem = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    throw new UsageError(`${file}, line ${line}: ${problem.toLowerCase()}.`);
  }
  if (typeof value !== 'object' || Array.isArray(value)) throw new UsageError(`${file} must hold an object, in { }.`);
  return value as Record<string, unknown>;
}

/** Sets each path's value, or removes it if that is undefined. Comments and the rest of the file stay as they are. */
export async function editJsonFile(file: string, changes: [path: string[], value: unknown][]): Promise<void> {
  await readJsonFile(file);
  const { applyEdits, modify } = await import('jsonc-parser');
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const before = readSettingsText(file);
  let text = before?.trim() ? before : '{}\n';
  for (const [path, value] of changes) text = applyEdits(text, modify(text, path, value, { formattingOptions }));
  if (before === undefined) savePrivateFile(file, text);
  else saveFile(file, Buffer.from(text));
}
