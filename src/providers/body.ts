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
  // What stands between two messages is one of a few short texts.
  const joints = new Map<string, Uint8Array>();
  let between = '';
  const flush = () => {
    const bytes = joints.get(between) ?? Buffer.from(between);
    joints.set(between, bytes);
    pieces.push(bytes);
    between = '';
  };
  const write = (value: unknown) => {
    const bytes = encoded.get(value as object);
    if (bytes) {
      flush();
      pieces.push(bytes);
    } else if (typeof value !== 'object' || value === null) between += toJson(value);
    else {
      const list = Array.isArray(value);
      let comma = '';
      between += list ? '[' : '{';
      for (const [key, inner] of list ? value.entries() : Object.entries(value)) {
        if (inner === undefined) continue;
        between += list ? comma : `${comma}${toJson(key)}:`;
        comma = ',';
        write(inner);
      }
      between += list ? ']' : '}';
    }
  };
  write(body);
  flush();
  return Buffer.concat(pieces);
}

/** Services refuse half of a surrogate pair, which is the only thing that `JSON.stringify` writes as `\udXXX`. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('\\ud') ? json.replace(/(\\\\)|\\ud[89a-f]../g, (_, backslash) => backslash ?? '\ufffd') : json;
}
