// node-pty's JavaScript is bundled, which spares the first command seven files and four failed requires.
// Its native part stays in the installed package, so tell it where that is.
export default {
  'node-pty/lib/utils.js': [
    [
      "var relative = ['..', '.'];",
      `var relative = [require('node:path').dirname(require.resolve('node-pty/package.json'))];
      dirs = dirs.filter((dir) => require('node:fs').existsSync(relative[0] + '/' + dir));`,
    ],
  ],
};
