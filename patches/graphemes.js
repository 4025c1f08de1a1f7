/** Characters that never join one another in a cluster, and whose width is their East Asian Width. */
const SOLITARY = [
  '\\t\\n\\x1b\\x20-\\x7e',
  '\\xa0-\\xac\\xae-\\u02ff', // Latin
  '\\u0370-\\u0482\\u048a-\\u052f', // Greek and Cyrillic
  '\\u2010-\\u2027\\u2030-\\u205e\\u20a0-\\u20c0', // punctuation and currency
  '\\u2100-\\u2bff', // arrows, box drawing, Braille and other symbols
  '\\u3000-\\u3029\\u3041-\\u3096\\u30a0-\\u30ff\\u4e00-\\u9fff\\uac00-\\ud7a3\\uff01-\\uff60', // CJK
];
const OTHER = new RegExp(`[^${SOLITARY.join('')}]`);

export const hasNoClusters = (text) => !OTHER.test(text);

let real;

/** As much of Intl.Segmenter as the patched modules use. */
export const segmenter = {
  segment(text) {
    if (!hasNoClusters(text)) {
      real ??= new Intl.Segmenter();
      return real.segment(text);
    }
    const segments = text.split('').map((segment, index) => ({ segment, index }));
    return Object.assign(segments, { containing: (index) => segments[index] });
  },
};

/** As much of a RegExp as string-width uses. */
export function lazyPattern(source, flags) {
  let pattern;
  const exec = (text) => {
    pattern ??= new RegExp(source, flags);
    return pattern.exec(text);
  };
  return { exec, test: (text) => exec(text) !== null };
}
