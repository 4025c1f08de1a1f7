// Five modules each build an Intl.Segmenter as they load, and ask it about every character that is not ASCII, box
// drawing included. Give them one that is built on first need and skips text with no clusters in it.
// The pattern for emoji is as slow to build, so it waits too.
const segmenter = (name, original) => [
  `const ${name} = new Intl.Segmenter(${original});`,
  `import { segmenter as ${name} } from '#patches/graphemes.js';`,
];

const EMOJI = String.raw`/^(?:\p{RGI_Emoji}|\p{Regional_Indicator}{1,2}|[\d#*]\u{FE0F})/v`;

export default {
  'ink/build/line-update.js': [segmenter('segmenter', "undefined, { granularity: 'grapheme' }")],
  '@alcalzone/ansi-tokenize/build/tokenize.js': [segmenter('segmenter', 'undefined, { granularity: "grapheme" }')],
  'slice-ansi/tokenize-ansi.js': [segmenter('GRAPHEME_SEGMENTER', "undefined, {granularity: 'grapheme'}")],
  'wrap-ansi/index.js': [segmenter('segmenter', '')],
  'string-width/index.js': [
    [
      'const segmenter = new Intl.Segmenter();',
      "import { hasNoClusters, lazyPattern, segmenter } from '#patches/graphemes.js';",
    ],
    [EMOJI, `lazyPattern(${JSON.stringify(EMOJI.slice(1, -2))}, 'v')`],
    [
      'function unicodeWidth(string, ambiguousIsNarrow) {',
      `function unicodeWidth(string, ambiguousIsNarrow) {
        if (ambiguousIsNarrow && hasNoClusters(string)) {
          let width = 0;
          for (let index = 0; index < string.length; index++) {
            const code = string.charCodeAt(index);
            const isNarrow = code < 0x1100 || (code >= 0x2500 && code < 0x25fd);
            if (code >= 0x20) width += isNarrow ? 1 : eastAsianWidth(code);
          }
          return width;
        }`,
    ],
  ],
};
