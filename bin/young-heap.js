// V8 doubles its young generation whenever a program stays busy, up to 128 MB on Node 24, and an agent gains no speed
// from that. The flag that caps it works only on the command line, where it costs Node 20 and 22 the code cache of
// their own modules. So growth is switched off while the young generation is large enough.
const MOST_BYTES = 12e6;
/** A short task is over by then, and pays nothing. */
const WATCH_AFTER_MS = 400;
/** A V8 that does not know the flag would complain across the screen. */
const NEWEST_TESTED_NODE = 24;

let grows = true;

function setGrowth(wanted) {
  if (wanted !== grows) require('node:v8').setFlagsFromString(`--semi-space-growth-factor=${wanted ? 2 : 1}`);
  grows = wanted;
}

function watch() {
  const { getHeapSpaceStatistics } = require('node:v8');
  const size = () => getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_size;
  new PerformanceObserver(() => setGrowth(size() < MOST_BYTES)).observe({ type: 'gc' });
}

exports.capYoungHeap = () => {
  if (Number.parseInt(process.versions.node, 10) <= NEWEST_TESTED_NODE) setTimeout(watch, WATCH_AFTER_MS).unref();
};

/** A code cache is valid only under the flags that it was made with. */
exports.withDefaultFlags = (work) => {
  const before = grows;
  setGrowth(true);
  try {
    return work();
  } finally {
    setGrowth(before);
  }
};
