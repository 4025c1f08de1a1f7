import { isUtf8 } from 'node:buffer';
import { decode, encodingOf } from './encoding.ts';
import { ambiguous, notFound } from './mismatch.ts';

interface Edit {
  old_string: string;
  new_string: string;
  replace_all?: boolean;
}

const withLf = (text: string) => text.replaceAll('\r\n', '\n');
const withoutBom = (text: string) => text.replace(/^\ufeff/, '');

/** LF and CRLF match each other. No byte outside a match changes. */
export function applyEdit(bytes: Buffer, edit: Edit): { bytes: Buffer; count: number } {
  const { bom, toUnits, toBytes, unitsOf } = encodingOf(bytes);
  const asUnits = (text: string) => withLf(unitsOf(bom.length ? withoutBom(text) : text));
  const units = toUnits(bytes.subarray(bom.length));
  const [sought, replacement] = [asUnits(edit.old_string), asUnits(edit.new_string)];
  if (!sought) throw new Error('old_string is empty. To write a whole file, use write_file.');
  if (sought === replacement) throw new Error('old_string and new_string are the same.');

  const searched = withLf(units);
  // Matches that overlap are ambiguous too, but cannot all be replaced.
  const starts = indexesOf(searched, sought, edit.replace_all ? sought.length : 1);
  if (starts.length === 0) throw notFound(decode(bytes), edit.old_string);
  if (starts.length > 1 && !edit.replace_all) throw ambiguous(decode(bytes), lineNumbers(searched, starts));

  const toOriginal = offsetsWithCr(units);
  const endingNear = endingsOf(units);
  let result = '';
  let end = 0;
  for (const at of starts) {
    const start = toOriginal(at);
    result += units.slice(end, start);
    end = toOriginal(at + sought.length);
    result += followEndings(replacement, units.slice(start, end), endingNear(start));
  }
  return { bytes: Buffer.concat([bom, toBytes(result + units.slice(end))]), count: starts.length };
}

/** New content for a whole file, with the encoding, byte order mark and line endings of the old. */
export function rewrite(bytes: Buffer, content: string): Buffer {
  const { name, bom, toUnits, toBytes, unitsOf } = encodingOf(bytes);
  if (name === 'utf-8' && content.includes('\ufffd') && !isUtf8(bytes)) {
    throw new Error('The file is not UTF-8, and the bytes that read as \ufffd would be lost. Use edit_file.');
  }
  const before = toUnits(bytes.subarray(bom.length));
  const units = unitsOf(bom.length ? withoutBom(content) : content);
  return Buffer.concat([bom, toBytes(before.includes('\n') ? followEndings(withLf(units), before, '\n') : units)]);
}

function indexesOf(text: string, sought: string, step: number): number[] {
  const indexes = [];
  for (let at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + step)) indexes.push(at);
  return indexes;
}

function lineNumbers(text: string, offsets: number[]): number[] {
  const breaks = indexesOf(text, '\n', 1);
  let passed = 0;
  return offsets.map((offset) => {
    while ((breaks[passed] ?? Infinity) < offset) passed++;
    return passed + 1;
  });
}

/** Turns rising offsets in `withLf(text)` into offsets in `text`. */
function offsetsWithCr(text: string): (offset: number) => number {
  const returns = indexesOf(text, '\r\n', 2);
  let passed = 0;
  return (offset) => {
    while ((returns[passed] ?? Infinity) < offset + passed) passed++;
    return offset + passed;
  };
}

/** For rising offsets, the ending of the line there. A last line that has none takes that of the line before. */
function endingsOf(text: string): (offset: number) => string {
  const last = text.lastIndexOf('\n');
  let next = -1;
  return (offset) => {
    if (next < offset) next = offset < last ? text.indexOf('\n', offset) : last;
    return text[next - 1] === '\r' ? '\r\n' : '\n';
  };
}

/** Gives each line of `text` the ending of the line in `replaced` that it stands for, else that of its neighbour. */
function followEndings(text: string, replaced: string, fallback: string): string {
  const endings = replaced.match(/\r?\n/g) ?? [];
  if (new Set(endings).size < 2) return text.replaceAll('\n', endings[0] ?? fallback);
  const old = replaced.split(/\r?\n/);
  const lines = text.split('\n');
  const shift = old.length - lines.length;
  const ended = lines.slice(0, -1).map((line, index) => {
    const source = line !== old[index] && line === old[index + shift] ? index + shift : index;
    return line + (endings[source] ?? endings.at(-1));
  });
  return ended.join('') + lines.at(-1);
}
