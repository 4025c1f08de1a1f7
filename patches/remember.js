import QuickLRU from 'quick-lru';
import stringWidth from 'string-width';
import { hasNoClusters } from './graphemes.js';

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

export const lineWidth = remember(stringWidth);

/**
 * Caches Ink's cleaning line by line, since a pane that scrolls is a new text made of old lines. Most texts hold no
 * control code or combining mark, and need none.
 */
export function rememberLines(clean) {
  const cleanLine = remember(clean);
  return remember((text) => {
    if (!hasOnlyStyles(text)) return clean(text);
    return hasNoClusters(text) ? text : text.split('\n').map(cleanLine).join('\n');
  }, TEXTS);
}
