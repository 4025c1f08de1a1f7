/** The items that share a word with the query, best first. A word counts more in a name than in a description. */
export function search<T extends { name: string; description: string }>(items: readonly T[], query: string): T[] {
  const words = query.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  if (!words) return [...items];
  const hits = (text: string) => words.filter((word) => text.toLowerCase().includes(word)).length;
  const isNamed = (item: T) => query.split(/[\s,]+/).includes(item.name);
  return items
    .map((item) => ({ item, score: (isNamed(item) ? 1000 : 0) + 3 * hits(item.name) + hits(item.description) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
