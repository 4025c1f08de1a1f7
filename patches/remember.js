import QuickLRU from 'quick-lru';

/** More than the texts of one frame on a large screen. */
const MAX_SIZE = 512;

/** Caches a function of one string. */
export function remember(compute) {
  const cache = new QuickLRU({ maxSize: MAX_SIZE });
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) {
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}
