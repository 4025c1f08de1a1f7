// How the conversation is made fit for a model, whichever models wrote it. Every wire shares these rules.
import { createHash } from 'node:crypto';
import { type AssistantMessage, type Content, type Image, type Part, text } from '../core/message.ts';
import { traitsOf } from './models.ts';
import type { Target } from './wire.ts';

const NO_VISION = '[An image is left out here, because this model cannot see images.]';

/** Never empty, and with no blank text: services refuse both. */
export function contentFor(content: readonly Content[], { blind }: Target): Content[] {
  const sent = content
    .filter((part) => part.type === 'image' || /\S/.test(part.text))
    .map((part) => (part.type === 'image' && blind ? text(NO_VISION) : part));
  return sent.length ? sent : [text('(empty)')];
}

/** Thinking and native data go back only where they can be read. May be empty. */
export function partsFor({ parts, origin }: AssistantMessage, target: Target): Part[] {
  const readable =
    origin.service === target.origin.service &&
    (origin.model === target.origin.model || (target.claude && traitsOf(origin.model).claude));
  const sent = parts
    .map((part) => (readable ? part : { ...part, native: undefined }))
    .filter(
      (part) => part.native !== undefined || part.type === 'call' || (part.type === 'text' && /\S/.test(part.text)),
    );
  // Thinking that led to nothing, as when the reply was cut short, is refused.
  return sent.slice(0, sent.findLastIndex((part) => part.type !== 'thinking') + 1);
}

/** An id that the server would refuse gets a stand-in: the same each time, and of the one form that all accept. */
export function callId(id: string, accepted: RegExp): string {
  return accepted.test(id) ? id : createHash('sha256').update(id).digest('base64').replace(/\W/g, '').slice(0, 9);
}

/** A model can call a tool by a name that the service will not take back. */
export const callName = (name: string): string => name.replace(/[^\w-]/g, '_').slice(0, 64) || 'unnamed';

export const dataUrl = ({ mediaType, data }: Image): string => `data:${mediaType};base64,${data}`;
