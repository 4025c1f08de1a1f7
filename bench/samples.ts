const codeLine = (n: number) => `export const total${n} = (items: Item[]) => sum(items, 'price') * ${n}; // with tax\n`;

const section = (n: number) => `## Part ${n}

The **parser** reads \`config-${n}.json\` once and keeps the result, so a second call costs *nothing*. When the file
changes it is read again, as [the manual](https://example.com/${n}) describes.

- Totals are rounded at the end, never along the way.
- A missing price is an error that names the item.

\`\`\`ts
${[0, 1, 2, 3, 4].map((line) => codeLine(n * 5 + line)).join('')}\`\`\`

`;

function repeatTo(length: number, piece: (n: number) => string): string {
  let text = '';
  for (let n = 0; text.length < length; n++) text += piece(n);
  return text;
}

/** Headings, prose, lists and code blocks, of about this many characters. */
export const markdown = (length: number) => repeatTo(length, section);

export const code = (length: number) => repeatTo(length, codeLine);

export const codeBlock = (length: number) => `\`\`\`ts\n${code(length)}\`\`\`\n\n`;
