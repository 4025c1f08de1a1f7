// What a saved entry must hold for the conversation to go on. It is checked by hand, as a resume reads thousands.
import type { Entry } from '../core/entry.ts';

type Check = (value: unknown) => boolean;
type Fields = Record<string, unknown>;

const string: Check = (value) => typeof value === 'string';
const number: Check = (value) => typeof value === 'number';
const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;

function listOf(check: Check): Check {
  return (value) => Array.isArray(value) && value.every(check);
}

function having(checks: Record<string, Check>): Check {
  const fields = Object.entries(checks);
  return (value) => isObject(value) && fields.every(([key, check]) => check(value[key]));
}

function oneOf(key: string, kinds: Record<string, Check>): Check {
  const checks = new Map<unknown, Check>(Object.entries(kinds));
  return (value) => isObject(value) && Boolean(checks.get(value[key])?.(value));
}

const text = having({ text: string });
const content = listOf(oneOf('type', { text, image: having({ data: string }) }));
const call = having({ id: string, name: string, input: isObject });

const message = oneOf('role', {
  user: having({ content }),
  assistant: having({
    origin: isObject,
    parts: listOf(oneOf('type', { text, thinking: text, opaque: isObject, call })),
  }),
  result: having({ callId: string, content, view: having({ kind: string }) }),
});

const entry = oneOf('type', {
  start: having({ system: string, tools: listOf(having({ name: string })) }),
  message: having({ message }),
  notice: text,
  settings: isObject,
  told: having({ topic: string, text: string }),
  spend: having({ usage: isObject }),
  repair: having({ drop: string }),
  compaction: having({ kept: number }),
  checkpoint: having({ changes: listOf(having({ path: string, before: isObject, after: isObject })) }),
  rewind: having({ to: number }),
} satisfies Record<Entry['type'], Check>);

export const isEntry = (value: unknown): value is Entry => entry(value);
