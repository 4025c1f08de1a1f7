// On every frame Ink cleans, measures and splits into cells every visible text, changed or not. Remember the results
// for each line instead, and join rows as strings (see row-output.js).
export default {
  'ink/build/renderer.js': [["import Output from './output.js';", "import Output from '#patches/row-output.js';"]],
  'ink/build/sanitize-ansi.js': [
    [
      'export default sanitizeAnsi;',
      "import { rememberLines } from '#patches/remember.js'; export default rememberLines(sanitizeAnsi);",
    ],
  ],
  'ink/build/render-node-to-output.js': [
    ["import widestLine from 'widest-line';", "import measureText from './measure-text.js';"],
    ['widestLine(text)', 'measureText(text).width'],
  ],
  'widest-line/index.js': [
    ["import stringWidth from 'string-width';", "import { lineWidth as stringWidth } from '#patches/remember.js';"],
  ],
  // These two are keyed on whole texts, and thousands of old panes would take tens of megabytes.
  'ink/build/measure-text.js': [['maxSize: 4096', 'maxSize: 16']],
  'ink/build/wrap-text.js': [['maxSize: 4096', 'maxSize: 16']],
};
