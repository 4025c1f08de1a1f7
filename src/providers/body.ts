// Each request repeats the whole conversation. A message is turned into JSON once, and its bytes are then reused.

/** An item's JSON after a comma. Undefined until it is first sent. */
const encoded = new WeakMap<object, Uint8Array | undefined>();

/** A small `Buffer` is a slice of a shared 8 KB block, all of which it would keep alive for the whole conversation. */
const encoder = new TextEncoder();

/** Wraps a conversion of something immutable, so that it runs once and `encodeBody` keeps the bytes of its items. */
export function convertOnce<From extends object, To extends object>(convert: (from: From) => To[]) {
  const converted = new WeakMap<From, To[]>();
  const convertAndMark = (from: From) => {
    const items = convert(from);
    for (const item of items) encoded.set(item, undefined);
    return items;
  };
  return (from: From): To[] => converted.getOrInsertComputed(from, convertAndMark);
}

function bytesOf(item: object): Uint8Array {
  let bytes = encoded.get(item);
  if (!bytes) {
    bytes = encoder.encode(`,${toJson(item)}`);
    if (encoded.has(item)) encoded.set(item, bytes);
  }
  return bytes;
}

/** Bytes are reused for the items of the lists that `body` holds directly. */
export function encodeBody(body: object): Buffer {
  const pieces: Uint8Array[] = [];
  let text = '{';
  const fields = Object.entries(body).filter(([, value]) => value !== undefined);
  for (const [index, [key, value]] of fields.entries()) {
    text += `${index > 0 ? ',' : ''}${toJson(key)}:`;
    if (Array.isArray(value) && value.length > 0) {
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
