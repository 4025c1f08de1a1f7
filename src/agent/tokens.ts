import type { Content, Message, Part } from '../core/message.ts';
import { clip } from '../core/text.ts';

/** A guess, for text that no service has counted yet. It is near right for code, and for CJK at three bytes a character. */
const BYTES_PER_TOKEN = 3;

const IMAGE_TOKENS = 3000;
const MESSAGE_TOKENS = 12;

export const tokensInText = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

/** At most about `tokens`, in any script, and at most `characters`: the head and the tail, with a mark between them. */
export function clipTokens(text: string, tokens: number, characters = text.length): string {
  let limit = Math.floor(Math.min(characters, tokens * BYTES_PER_TOKEN));
  while (limit > 0 && tokensInText(clip(text, limit)) > tokens) limit = Math.floor(limit * 0.9);
  return clip(text, limit);
}

export function tokensIn(messages: readonly Message[]): number {
  let tokens = 0;
  for (const message of messages) {
    tokens += MESSAGE_TOKENS;
    for (const part of message.role === 'assistant' ? message.parts : message.content) tokens += tokensInPart(part);
  }
  return tokens;
}

function tokensInPart(part: Content | Part): number {
  if (part.type === 'image') return IMAGE_TOKENS;
  return tokensInText('text' in part ? part.text : JSON.stringify(part));
}
