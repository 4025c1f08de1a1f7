import type { ReadResourceResult } from '@modelcontextprotocol/client';
import { messageOf } from '../core/errors.ts';
import { type Content, text } from '../core/message.ts';
import { isImage, scaleImage } from '../files/image.ts';

const MOST_IMAGES = 10;

/** What is read of the blocks that MCP and the Agent Client Protocol share. */
type Block =
  | { type: 'text'; text: string }
  | { type: 'image' | 'audio'; data: string; mimeType: string }
  | { type: 'resource_link'; uri: string; name: string; description?: string | null }
  | { type: 'resource'; resource: { uri: string; mimeType?: string | null } & ({ text: string } | { blob: string }) };

/** What a server or an editor sent, as the model can take it. Whatever it cannot take is named. */
export async function toContent(blocks: Block[]): Promise<Content[]> {
  const content: Content[] = [];
  let images = 0;

  async function fromBytes(base64: string, type: string): Promise<Content> {
    const bytes = Buffer.from(base64, 'base64');
    if (/^text\/|json$/.test(type)) return text(new TextDecoder().decode(bytes));
    if (!isImage(bytes)) return text(`[Left out: ${type}, ${bytes.length} bytes]`);
    if (++images > MOST_IMAGES) return text(`[Left out: an image past the first ${MOST_IMAGES}]`);
    return scaleImage(bytes).then(
      ({ image }) => image,
      (error) => text(`[${messageOf(error)}]`),
    );
  }

  for (const block of blocks) {
    if (block.type === 'text') content.push(text(block.text));
    else if (block.type === 'resource_link')
      content.push(text(`Resource ${block.uri}: ${block.description ?? block.name}`));
    else if (block.type !== 'resource') content.push(await fromBytes(block.data, block.mimeType));
    else {
      const { resource } = block;
      const body =
        'text' in resource ? text(resource.text) : await fromBytes(resource.blob, resource.mimeType ?? 'binary data');
      content.push(text(`Resource ${resource.uri}:`), body);
    }
  }
  return content;
}

export const resourceContent = ({ contents }: ReadResourceResult): Promise<Content[]> =>
  toContent(contents.map((resource) => ({ type: 'resource', resource })));
