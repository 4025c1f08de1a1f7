import { oneLine } from '../core/text.ts';

/** Names and descriptions in at most about `bytes`. Descriptions shrink first, then go, and only then do names. */
export function listing(items: readonly { name: string; description: string }[], bytes: number): string {
  for (const limit of [1024, 400, 200, 120, 80, 50]) {
    const lines = items.map(({ name, description }) => `- ${name}: ${oneLine(description, limit)}`).join('\n');
    if (Buffer.byteLength(lines) <= bytes) return lines;
  }
  let left = bytes;
  const names = items
    .map(({ name }) => name)
    .filter((name) => {
      left -= Buffer.byteLength(`${name}, `);
      return left >= 0;
    });
  return names.join(', ') + (names.length < items.length ? ` and ${items.length - names.length} more` : '');
}
