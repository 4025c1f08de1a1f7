import { subjectOf } from '../../src/core/message.ts';

/** Only this much of each end is read, so a long file costs no more to show than a short one. */
const WINDOW = 4000;

const STRING_FIELD = /"(\w+)"\s*:\s*"((?:[^"\\]|\\.)*)/g;
const ESCAPE = /\\(u[\da-f]{0,4}|.?)/gi;
const ESCAPED: Record<string, string> = { n: '\n', t: '\t', '"': '"', '\\': '\\', '/': '/' };

const unescaped = (json: string): string =>
  json.replace(ESCAPE, (_, code: string) =>
    code.length === 5 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? ''),
  );

/** Reads a call's half-received JSON: the first string fields, and the end of the one that is being written. */
export function readStreamingInput(json: string): { input: Record<string, string>; latest: string } {
  const fields = [...json.slice(0, WINDOW).matchAll(STRING_FIELD)];
  const input: Record<string, string> = Object.fromEntries(
    fields.map(([, key = '', value = '']) => [key, unescaped(value)]),
  );
  if (json.length > WINDOW) return { input, latest: unescaped(json.slice(-WINDOW)) };
  const latest = Object.values(input).at(-1) ?? '';
  return { input, latest: latest === subjectOf(input) && !latest.includes('\n') ? '' : latest };
}
