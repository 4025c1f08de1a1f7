// Ink declares Node 22 for the sake of one call that Node 20 lacks.
export default {
  'ink/build/ink.js': [
    [
      'Promise.withResolvers()',
      '((settle) => ({ promise: new Promise((resolve) => { settle = resolve; }), resolve: settle }))()',
    ],
  ],
};
