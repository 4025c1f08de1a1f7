// Yoga loads its WebAssembly by fetching a data: URL, which loads all of Node's HTTP client before the first frame,
// and awaits it at the top level, which a CommonJS bundle cannot do. Instantiate it on the spot.
export default {
  'yoga-layout/dist/binaries/yoga-wasm-base64-esm.js': [
    // `h` is the module's options and `H` the data: URL.
    ['if(h.instantiateWasm)try{return h.instantiateWasm(d,', 'if(h.instantiateWasm)try{return h.instantiateWasm(H,d,'],
    ['return loadYoga.ready', 'return loadYoga'],
  ],
  'yoga-layout/dist/src/index.js': [
    [
      'await loadYoga()',
      `loadYoga({
        instantiateWasm(url, imports, done) {
          const code = new WebAssembly.Module(Buffer.from(url.slice(url.indexOf(',') + 1), 'base64'));
          done(new WebAssembly.Instance(code, imports));
        },
      })`,
    ],
  ],
};
