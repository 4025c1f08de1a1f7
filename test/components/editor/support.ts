import type { Key } from '../../../components/editor/key.ts';

/** Keys from a script such as "ab<left><ctrl+k>". */
export const keysOf = (script: string): Key[] =>
  [...script.matchAll(/<(.+?)>|./gsu)].map(([text, chord]) => {
    if (!chord) return { kind: 'text', text };
    const parts = chord.split('+');
    return { kind: 'key', name: parts.pop(), ...Object.fromEntries(parts.map((modifier) => [modifier, true])) };
  });
