import * as z from 'zod';
import { messageOf } from '../core/errors.ts';
import type { Notify } from '../core/event.ts';
import { validate } from '../core/validate.ts';

const EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure', 'Stop', 'SubagentStop'] as const;
export type HookEvent = (typeof EVENTS)[number];

/** The raw `hooks` value of one settings file. */
export interface HookSource {
  file: string;
  hooks: unknown;
}

const groupSchema = () => z.object({ matcher: z.string().default(''), hooks: z.array(z.unknown()) });
const commandSchema = () =>
  z.object({
    type: z.literal('command', 'only hooks of the type "command" run here').optional(),
    command: z.string().trim().min(1),
    args: z.array(z.string()).optional(),
    timeout: z.number().positive().max(86_400).default(600),
    if: z
      .string()
      .regex(/^[\w-]+(\(.+\))?$/s, 'expected one rule, such as Bash(git *)')
      .optional(),
    async: z.boolean().optional(),
    onFailure: z.enum(['block', 'continue']).optional(),
  });

export interface Hook extends z.infer<ReturnType<typeof commandSchema>> {
  file: string;
  event: HookEvent;
  matches(name: string): boolean;
}

/** Each broken entry gets one message and is left out. */
export function readHooks({ file, hooks }: HookSource, notify: Notify): Hook[] {
  function orSkip(place: string, read: () => Hook[]): Hook[] {
    try {
      return read();
    } catch (error) {
      notify('warning', `Skipped ${place} in ${file}: ${messageOf(error)}.`);
      return [];
    }
  }

  function readGroup(event: HookEvent, group: unknown, place: string): Hook[] {
    const { matcher, hooks: entries } = validate(groupSchema(), group);
    const matches = matcherOf(event === 'Stop' ? '' : matcher.trim());
    return entries.flatMap((entry, index) =>
      orSkip(`${place}.hooks[${index}]`, () => [{ ...validate(commandSchema(), entry), file, event, matches }]),
    );
  }

  function readEvent(name: string, groups: unknown): Hook[] {
    const event = EVENTS.find((each) => each.toLowerCase() === name.toLowerCase());
    if (!event) throw new Error(`the events that run here are ${EVENTS.join(', ')}`);
    return validate(z.array(z.unknown()), groups).flatMap((group, index) => {
      const place = `hooks.${name}[${index}]`;
      return orSkip(place, () => readGroup(event, group, place));
    });
  }

  if (hooks === undefined) return [];
  return orSkip('hooks', () =>
    Object.entries(validate(z.looseObject({}), hooks)).flatMap(([name, groups]) =>
      orSkip(`hooks.${name}`, () => readEvent(name, groups)),
    ),
  );
}

/** As in Claude Code: plain names, with `|` or `,` between them, match whole; anything else is a regular expression. */
function matcherOf(matcher: string): Hook['matches'] {
  if (matcher === '' || matcher === '*') return () => true;
  const isPlain = /^[\w ,|-]+$/.test(matcher);
  const pattern = new RegExp(isPlain ? `^(${matcher.replace(/ *[,|] */g, '|')})$` : matcher, isPlain ? 'i' : '');
  return (name) => pattern.test(name);
}
