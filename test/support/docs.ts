import { readFileSync } from 'node:fs';

export const docsPage = (name: string) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');

/** The example files of a docs page: each code block that follows a line ending in "`path`:". */
export function exampleFiles(name: string) {
  const blocks = docsPage(name).matchAll(/`([^`\n]+)`:\n\n```\w*\n([\s\S]*?)```/g);
  return Object.fromEntries([...blocks].map(([, path, content]) => [path, content]));
}
