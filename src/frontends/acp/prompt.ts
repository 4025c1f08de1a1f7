import { fileURLToPath } from 'node:url';
import type { ContentBlock } from '@agentclientprotocol/sdk';
import type { Content } from '../../core/message.ts';
import { toContent } from '../../mcp/content.ts';

/** The user's words, and what came with them. A link to a file becomes an `@` mention, which attaches the file. */
export async function readPrompt(blocks: ContentBlock[]): Promise<{ text: string; attached: Content[] }> {
  const words = blocks.flatMap((block) => {
    if (block.type === 'text') return block.text;
    return block.type === 'resource_link' ? mentionOf(block.uri) : [];
  });
  const attached = blocks.filter((block) => block.type !== 'text' && block.type !== 'resource_link');
  return { text: words.join('\n').trim(), attached: await toContent(attached) };
}

function mentionOf(uri: string): string {
  try {
    // A fragment, such as #L10:20, names a selection.
    return `@"${fileURLToPath(uri)}" ${new URL(uri).hash}`.trim();
  } catch {
    return uri;
  }
}
