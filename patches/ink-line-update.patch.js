// To skip the unchanged start of a row, Ink walks both versions of it character by character. That is needless where
// no characters form clusters, and not worth it when little of the row is unchanged, as when a pane scrolls.
export default {
  'ink/build/line-update.js': [
    ['if (commonLength === 0) {', 'if (commonLength < Math.max(32, next.length / 4)) {'],
    ['const printableAscii = /^[ -~]*$/u;', "import { hasNoClusters } from '#patches/graphemes.js';"],
    [
      'printableAscii.test(previousText) && printableAscii.test(nextText)',
      'hasNoClusters(previousText) && hasNoClusters(nextText)',
    ],
    ['column = textLimit;', 'column = stringWidth(nextText.slice(0, textLimit));'],
  ],
};
