import { shortHash } from '../config/paths.ts';

/** The longest tool name that every model service takes. */
const NAME_LIMIT = 64;
const SERVER_LIMIT = 32;

const hashed = (name: string, original: string, limit: number) =>
  `${name.slice(0, limit - 9)}-${shortHash(original).slice(0, 8)}`;

/** A server's part of its tools' names. It holds no `__`, so a rule for one server never covers another. */
export function serverName(given: string): string {
  const name = given.replace(/[^a-z\d-]+/gi, '_').replace(/^_|_$/g, '');
  return name && name.length <= SERVER_LIMIT ? name : hashed(name, given, SERVER_LIMIT);
}

export const prefixOf = (server: string): string => `mcp__${server}__`;

/** A server's tools or prompts, by names that are valid, distinct and the same in every run. */
export function byFullName<T extends { name: string }>(server: string, items: T[]): Map<string, T> {
  const plain = (item: T) => prefixOf(server) + item.name.replace(/[^\w-]/g, '_');
  const uses = new Map<string, number>();
  for (const item of items) uses.set(plain(item), (uses.get(plain(item)) ?? 0) + 1);
  return new Map(
    items.map((item) => {
      const name = plain(item);
      const isOwn = uses.get(name) === 1 || name === prefixOf(server) + item.name;
      return [isOwn && name.length <= NAME_LIMIT ? name : hashed(name, item.name, NAME_LIMIT), item];
    }),
  );
}
