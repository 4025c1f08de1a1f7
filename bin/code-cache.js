// Keeps V8's compiled code for each chunk in the user's cache folder, so that later starts skip parsing.
//
// A cache file is a checksum, a breadth and V8's data. V8 checks neither that its data is whole nor that it was made
// from this source, so the checksum covers both. V8 saves only the functions that have run, so a cache left by
// `--help` is a poor one: the breadth is how many chunks the run had loaded, and a broader run replaces it.
const fs = require('node:fs');
const { basename, isAbsolute, join } = require('node:path');
const { Script } = require('node:vm');
const { crc32 } = require('node:zlib');
const { withUsualFlags } = require('./heap.js');

const HEADER_BYTES = 8;
const SAVE_AFTER_MS = 2000;
/** Later than this, V8 may have dropped the code that only ran at start-up. */
const START_UP_SECONDS = 10;

function cacheFolder(dist) {
  const { XDG_CACHE_HOME = '', HOME } = process.env;
  const root = isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(HOME || require('node:os').homedir(), '.cache');
  return join(root, 'coding-agent', `${process.version}-${process.arch}-${crc32(dist).toString(16)}`);
}

function readCache(file, sourceSum) {
  try {
    const bytes = fs.readFileSync(file);
    if (bytes.readUInt32LE(0) !== crc32(bytes.subarray(4), sourceSum)) return undefined;
    return { breadth: bytes.readUInt32LE(4), data: bytes.subarray(HEADER_BYTES) };
  } catch {
    return undefined;
  }
}

function writeCache({ file, sourceSum, breadth, script }) {
  const bytes = Buffer.concat([Buffer.alloc(HEADER_BYTES), withUsualFlags(() => script.createCachedData())]);
  bytes.writeUInt32LE(breadth, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(4), sourceSum), 0);
  const draft = `${file}.${process.pid}`;
  fs.writeFileSync(draft, bytes, { mode: 0o600 });
  fs.renameSync(draft, file);
}

/** Returns a function that compiles a CommonJS chunk of `dist`. */
exports.openCodeCache = (dist) => {
  const folder = cacheFolder(dist);
  const chunks = [];

  function save() {
    const wanted = process.uptime() < START_UP_SECONDS ? chunks.length : 1;
    const poor = chunks.filter((chunk) => chunk.breadth < wanted);
    if (poor.length === 0) return;
    for (const chunk of poor) chunk.breadth = chunks.length;
    try {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      const current = new Set(fs.readdirSync(dist).map((name) => `${name}.cache`));
      for (const name of fs.readdirSync(folder)) if (!current.has(name)) fs.rmSync(join(folder, name), { force: true });
      poor.forEach(writeCache);
    } catch {
      // Without a cache the next start is only slower.
    }
  }
  // A run that a signal ends has no exit event, hence the timer.
  const timer = setTimeout(save, SAVE_AFTER_MS).unref();
  process.on('exit', save);

  return (path, source) => {
    const file = join(folder, `${basename(path)}.cache`);
    const sourceSum = crc32(source);
    const cache = readCache(file, sourceSum);
    const code = `(function(exports,require,module,__filename,__dirname){${source}\n})`;
    const script = withUsualFlags(() => new Script(code, { filename: path, cachedData: cache?.data }));
    chunks.push({ file, sourceSum, script, breadth: cache && !script.cachedDataRejected ? cache.breadth : 0 });
    timer.refresh();
    return script.runInThisContext();
  };
};
