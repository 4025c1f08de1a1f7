// Each request repeats the whole conversation. A message is turned into JSON once, and its bytes are then reused.

const encoded = new WeakMap<object, Uint8Array>();

/** A small `Buffer` is a slice of a shared 8 KB block, all of which it would keep alive for the whole conversation. */
const encoder = new TextEncoder();

/** Wraps a conversion of something immutable, so that it runs once and `encodeBody` has the bytes of its items. */
export function convertOnce<From extends object, To extends object>(convert: (from: From) => To[]) {
  const converted = new WeakMap<From, To[]>();
  return (from: From): To[] => {
    let items = converted.get(from);
    if (!items) {
      items = convert(from);
      for (const item of items) encoded.set(item, encoder.encode(toJson(item)));
      converted.set(from, items);
    }
    return items;
  };
}

export function encodeBody(body: object): Buffer {
  const pieces: Uint8Array[] = [];
  let between = '';
  const write = (value: unknown) => {
    const bytes = encoded.get(value as object);
    if (bytes) {
      pieces.push(Buffer.from(between), bytes);
      between = '';
    } else if (typeof value !== 'object' || value === null) between += toJson(value);
    else {
      const list = Array.isArray(value);
      const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
      between += list ? '[' : '{';
      entries.forEach(([key, inner], index) => {
        between += (index ? ',' : '') + (list ? '' : `${toJson(key)}:`);
        write(inner);
      });
      between += list ? ']' : '}';
    }
  };
  write(body);
  return Buffer.concat([...pieces, Buffer.from(between)]);
}

/** Services refuse half of a surrogate pair, which is the only thing that `JSON.stringify` writes as `\udXXX`. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('\\ud') ? json.replace(/(\\\\)|\\ud[89a-f]../g, (_, backslash) => backslash ?? '\ufffd') : json;
}
