// Each request repeats the whole conversation. A message is turned into JSON once, and its bytes are then reused.
import { oncePer } from '../core/once.ts';

/** A small `Buffer` is a slice of a shared 8 KB block, all of which it would keep alive for the whole conversation. */
const encoder = new TextEncoder();

/** An item's JSON after a comma. */
const bytesOf = oncePer((item: object) => encoder.encode(`,${toJson(item)}`));

/** Bytes are reused for the objects in the lists that `body` holds directly, so those must never change. */
export function encodeBody(body: object): Buffer {
  const pieces: Uint8Array[] = [];
  let text = '{';
  const fields = Object.entries(body).filter(([, value]) => value !== undefined);
  for (const [index, [key, value]] of fields.entries()) {
    text += `${index > 0 ? ',' : ''}${toJson(key)}:`;
    if (Array.isArray(value) && typeof value[0] === 'object') {
      pieces.push(Buffer.from(`${text}[`), bytesOf(value[0]).subarray(1));
      for (const item of value.slice(1)) pieces.push(bytesOf(item));
      text = ']';
    } else text += toJson(value);
  }
  pieces.push(Buffer.from(`${text}}`));
  return Buffer.concat(pieces);
}

/** Services refuse half of a surrogate pair, which is the only thing that `JSON.stringify` writes as `\udXXX`. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('\\ud') ? json.replace(/(\\\\)|\\ud[89a-f]../g, (_, backslash) => backslash ?? '\ufffd') : json;
}
