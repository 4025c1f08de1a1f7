import QuickLRU from 'quick-lru';

/** More than one frame holds, even on a large screen. */
const LINES = 512;
export const TEXTS = 16;

/** Caches a function of one string. */
export function remember(compute, maxSize = LINES) {
  const cache = new QuickLRU({ maxSize });
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) {
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}

/** Whether a text's only escape codes are styles. Any other could span lines. */
export const hasOnlyStyles = (text) => !/\x1b(?!\[[\d;]*m)|[\x80-\x9f]/.test(text);

/** Caches a change of text line by line, since a pane that scrolls is a new text made of old lines. */
export function rememberLines(change) {
  const changeLine = remember(change);
  return remember((text) => (hasOnlyStyles(text) ? text.split('\n').map(changeLine).join('\n') : change(text)), TEXTS);
}
