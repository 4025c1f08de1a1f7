// V8 lets a busy program's heap grow far past what it holds: the young generation to tens of megabytes, and the old one
// to four times its live size. An agent gains no speed from that. A launcher cannot put flags on Node's command line
// without starting it twice, so these are set while it runs, once the young generation is large enough.
const FLAGS = {
  usual: '--semi-space-growth-factor=2 --heap-growing-percent=0',
  thrifty: '--semi-space-growth-factor=1 --heap-growing-percent=50',
};
const ENOUGH_YOUNG_BYTES = 12e6;
/** A short task is over by then, and pays nothing. */
const WATCH_AFTER_MS = 400;
/** A V8 that does not know a flag would complain across the screen. */
const NEWEST_TESTED_NODE = 26;

let current = FLAGS.usual;

function setFlags(flags) {
  if (flags !== current) require('node:v8').setFlagsFromString(flags);
  current = flags;
}

function watch() {
  const { getHeapSpaceStatistics } = require('node:v8');
  const young = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_size;
  const choose = () => setFlags(young() < ENOUGH_YOUNG_BYTES ? FLAGS.usual : FLAGS.thrifty);
  new PerformanceObserver(choose).observe({ type: 'gc' });
}

exports.keepHeapSmall = () => {
  if (Number.parseInt(process.versions.node, 10) <= NEWEST_TESTED_NODE) setTimeout(watch, WATCH_AFTER_MS).unref();
};

/** A code cache is valid only under the flags that it was made with. */
exports.withUsualFlags = (work) => {
  const before = current;
  setFlags(FLAGS.usual);
  try {
    return work();
  } finally {
    setFlags(before);
  }
};
