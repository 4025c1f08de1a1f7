import type { Outcome, View } from './view.ts';

export interface Text {
  type: 'text';
  text: string;
}

export interface Image {
  type: 'image';
  mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  /** Base64, already scaled to what every service takes. */
  data: string;
}

export type Content = Text | Image;

/** `native` is JSON that the service wants back, such as a signature. It goes only to the service that it came from. */
export type Part =
  | { type: 'text'; text: string; native?: unknown }
  | { type: 'thinking'; text: string; native?: unknown }
  | { type: 'opaque'; native: unknown }
  | Call;

export interface Call {
  type: 'call';
  /** Unique in the conversation. */
  id: string;
  name: string;
  input: Record<string, unknown>;
  /** Why the arguments could not be read. `input` is then empty, and the call is answered with an error. */
  malformed?: string;
  native?: unknown;
}

export interface UserMessage {
  role: 'user';
  content: Content[];
  /** The user's own words. Absent when the agent wrote the message, as for a nudge or the news that a job ended. */
  typed?: string;
  /** A command that the user ran with `!`. */
  ran?: { id: string; command: string; outcome: Outcome; view: View; ms: number };
}

export interface AssistantMessage {
  role: 'assistant';
  parts: Part[];
  origin: Origin;
}

export interface Origin {
  /** Equal only for replies whose `native` data one server can read: a service's name and wire, or a base URL. */
  service: string;
  model: string;
}

/** The one answer that every call gets. */
export interface ResultMessage {
  role: 'result';
  callId: string;
  outcome: Outcome;
  content: Content[];
  view: View;
  ms: number;
  /** Compaction carries the content over word for word, as for a loaded skill. */
  keep?: boolean;
}

export type Message = UserMessage | AssistantMessage | ResultMessage;

export const text = (value: string): Text => ({ type: 'text', text: value });

/** Something that the agent itself tells the model. */
export const note = (value: string): UserMessage => ({ role: 'user', content: [text(`<note>\n${value}\n</note>`)] });

export function textOf(parts: readonly (Content | Part)[]): string {
  return parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n');
}

export function callsIn(message: AssistantMessage): Call[] {
  return message.parts.filter((part) => part.type === 'call');
}

const SUBJECT_KEYS = ['command', 'path', 'expression', 'prompt', 'name', 'query', 'id'];

/** The argument that says best what a call is about. */
export function subjectOf(input: Record<string, unknown>): string {
  const subject = [...SUBJECT_KEYS.map((key) => input[key]), ...Object.values(input)].find(
    (value) => typeof value === 'string' || typeof value === 'number',
  );
  return String(subject ?? '');
}
