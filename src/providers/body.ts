/** A value's JSON and the punctuation before it, as they lie in the buffer. */
interface Piece {
  lead: string;
  value: unknown;
  start: number;
  end: number;
}

/**
 * Each request repeats the whole conversation, so a body is written over the one before it, and only where it differs.
 * A field's value, or an item of a list there, is known by its identity and must never change.
 */
export class BodyEncoder {
  private bytes = Buffer.alloc(0);
  private pieces: Piece[] = [];

  /** The result holds until the next call. */
  encode(body: object): Buffer {
    let count = 0;
    let end = 0;
    const put = (lead: string, value: unknown) => {
      let piece = this.pieces[count];
      if (piece?.start !== end || piece.value !== value || piece.lead !== lead) {
        piece = { lead, value, start: end, end: this.write(lead + toJson(value), end) };
      }
      this.pieces[count++] = piece;
      end = piece.end;
    };

    let closing = '';
    for (const [key, value] of Object.entries(body)) {
      if (value === undefined) continue;
      const lead = `${closing}${count > 0 ? ',' : '{'}${toJson(key)}:`;
      const isList = Array.isArray(value) && value.length > 0;
      closing = isList ? ']' : '';
      if (isList) for (let index = 0; index < value.length; index++) put(index > 0 ? ',' : `${lead}[`, value[index]);
      else put(lead, value);
    }
    this.pieces.length = count;
    end = this.write(count > 0 ? `${closing}}` : '{}', end);
    return this.bytes.subarray(0, end);
  }

  /** Returns where the text ends. */
  private write(text: string, start: number): number {
    const end = start + Buffer.byteLength(text);
    if (end > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * end);
      this.bytes.copy(larger);
      this.bytes = larger;
    }
    return start + this.bytes.write(text, start);
  }
}

/** Services refuse half of a surrogate pair, which is the only thing that `JSON.stringify` writes as `\udXXX`. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  return json.includes('\\ud') ? json.replace(/(\\\\)|\\ud[89a-f]../g, (_, backslash) => backslash ?? '\ufffd') : json;
}
