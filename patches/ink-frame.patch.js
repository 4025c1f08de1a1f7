// On every frame Ink cleans, measures and splits into cells every visible text, changed or not. Remember the results
// from frame to frame, and join rows as strings (see row-output.js).
export default {
  'ink/build/renderer.js': [["import Output from './output.js';", "import Output from '#patches/row-output.js';"]],
  'ink/build/sanitize-ansi.js': [
    [
      'export default sanitizeAnsi;',
      "import { remember } from '#patches/remember.js'; export default remember(sanitizeAnsi);",
    ],
  ],
  'ink/build/render-node-to-output.js': [
    ["import widestLine from 'widest-line';", "import measureText from './measure-text.js';"],
    ['widestLine(text)', 'measureText(text).width'],
  ],
};
