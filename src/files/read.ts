import { createReadStream } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Content, text } from '../core/message.ts';
import { plural } from '../core/text.ts';
import { sizeInWords, statFile, WHOLE_FILE_LIMIT } from './disk.ts';
import { encodingOf, isBinary } from './encoding.ts';
import { isImage, scaleImage } from './image.ts';
import { pageOf, type Range } from './page.ts';
import type { Seen } from './seen.ts';

const LISTED_NAMES = 500;
/** How far into a file a page is looked for. */
const SCAN_LIMIT = 2 ** 30;
const CHUNK = 2 ** 16;

export interface Reading {
  content: Content[];
  summary: string;
}

interface Options extends Range {
  seen?: Seen;
  signal?: AbortSignal;
}

/** What the model gets for a path: a page of text, an image, a folder's listing, or word that it is binary. */
export async function readPath(path: string, options: Options): Promise<Reading> {
  if ((await stat(path).catch(() => undefined))?.isDirectory()) return listFolder(path);
  const stats = statFile(path);
  if (!stats) throw new Error(`${path} does not exist.`);
  const whole = stats.size <= WHOLE_FILE_LIMIT;
  const bytes = await (whole ? readFile(path) : buffer(createReadStream(path, { end: CHUNK - 1 })));

  let reading: Reading;
  if (isImage(bytes)) {
    if (!whole) throw new Error(`${path} is an image of over ${sizeInWords(WHOLE_FILE_LIMIT)}.`);
    const { image, size } = await scaleImage(bytes);
    reading = { content: [text(`Image, ${size}.`), image], summary: size };
  } else if (isBinary(bytes)) {
    const size = sizeInWords(stats.size);
    reading = { content: [text(`${path} is a binary file of ${size}.`)], summary: `binary, ${size}` };
  } else {
    const source = whole ? chunksOf(bytes) : createReadStream(path, { signal: options.signal });
    const page = await pageOf(decoded(source, encodingOf(bytes).name), options);
    reading = { content: [text(page.text)], summary: page.summary };
  }
  if (whole) options.seen?.note(path, bytes);
  return reading;
}

function* chunksOf(bytes: Buffer): Iterable<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK) yield bytes.subarray(at, at + CHUNK);
}

async function* decoded(source: Iterable<Buffer> | AsyncIterable<Buffer>, encoding: string): AsyncIterable<string> {
  const decoder = new TextDecoder(encoding);
  let scanned = 0;
  for await (const chunk of source) {
    scanned += chunk.length;
    if (scanned > SCAN_LIMIT) throw new Error(`That page ends over ${sizeInWords(SCAN_LIMIT)} in. Use a command.`);
    yield decoder.decode(chunk, { stream: true });
  }
  yield decoder.decode();
}

async function listFolder(path: string): Promise<Reading> {
  const entries = await readdir(path, { withFileTypes: true });
  const names = entries.map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).sort();
  const rest = names.length > LISTED_NAMES ? [`[and ${names.length - LISTED_NAMES} more]`] : [];
  const summary = `folder, ${plural(names.length, 'item')}`;
  return { content: [text([`(${summary})`, ...names.slice(0, LISTED_NAMES), ...rest].join('\n'))], summary };
}
