// Ink connects to React's developer tools when DEV=true, with top-level awaits that a CommonJS bundle cannot hold.
// A user's DEV variable is meant for their own project anyway.
export default {
  'ink/build/reconciler.js': [
    ["if (process.env['DEV'] === 'true') {\n    // Intentionally", 'if (false) {\n    // Intentionally'],
    ["if (process.env['DEV'] === 'true') {\n    try {", 'if (false) {\n    try {'],
    ["await import('./devtools.js');", ''],
    ['await loadPackageJson();', '{};'],
  ],
  'ink/build/ink.js': [["process.env['DEV'] === 'true'", 'false']],
};
