/**
 * A file's bytes as a string of code units, to search and splice. Bytes that are not valid text survive the round
 * trip, which they would not if the file were decoded.
 */
interface Encoding {
  name: 'utf-8' | 'utf-16le' | 'utf-16be';
  bom: Buffer;
  toUnits(bytes: Buffer): string;
  toBytes(units: string): Buffer;
  /** The units that a text has in such a file. */
  unitsOf(text: string): string;
}

const UTF8: Encoding = {
  name: 'utf-8',
  bom: Buffer.alloc(0),
  toUnits: (bytes) => bytes.toString('latin1'),
  toBytes: (units) => Buffer.from(units, 'latin1'),
  unitsOf: (text) => Buffer.from(text).toString('latin1'),
};

const MARKED: Encoding[] = [
  { ...UTF8, bom: Buffer.from([0xef, 0xbb, 0xbf]) },
  {
    name: 'utf-16le',
    bom: Buffer.from([0xff, 0xfe]),
    toUnits: (bytes) => bytes.toString('utf16le'),
    toBytes: (units) => Buffer.from(units, 'utf16le'),
    unitsOf: (text) => text,
  },
  {
    name: 'utf-16be',
    bom: Buffer.from([0xfe, 0xff]),
    toUnits: (bytes) => Buffer.from(bytes).swap16().toString('utf16le'),
    toBytes: (units) => Buffer.from(units, 'utf16le').swap16(),
    unitsOf: (text) => text,
  },
];

/** UTF-8, unless a byte order mark says otherwise and the length is one that UTF-16 can have. */
export function encodingOf(bytes: Buffer): Encoding {
  const fits = ({ name, bom }: Encoding) =>
    bom.equals(bytes.subarray(0, bom.length)) && (name === 'utf-8' || bytes.length % 2 === 0);
  return MARKED.find(fits) ?? UTF8;
}

/** Without the byte order mark. */
export const decode = (bytes: Buffer): string => new TextDecoder(encodingOf(bytes).name).decode(bytes);

/** The test that git uses: a NUL near the start. */
export const isBinary = (bytes: Buffer): boolean => decode(bytes.subarray(0, 8000)).includes('\0');
