import { loadCount } from '../text/lazy.ts';

/** Remembers the rows of each thing for as long as the thing lives, its `variant` holds and no highlighter arrives. */
export function rowCache(): (thing: object, variant: string | number, layOut: () => string[]) => string[] {
  const cache = new WeakMap<object, { variant: string | number; loads: number; rows: string[] }>();
  return (thing, variant, layOut) => {
    const known = cache.get(thing);
    if (known?.variant === variant && known.loads === loadCount()) return known.rows;
    const rows = layOut();
    cache.set(thing, { variant, loads: loadCount(), rows });
    return rows;
  };
}
