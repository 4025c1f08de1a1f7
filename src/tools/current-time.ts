import * as z from 'zod';
import { defineTool } from '../core/tool.ts';

export const currentTime = defineTool({
  name: 'get_current_time',
  description: "The date and time now, in an IANA timezone or else the user's.",
  schema: z.object({ timezone: z.string().optional() }),
  effects: () => [],
  run: async ({ timezone }) => ({ content: describeTime(new Date(), timezone || undefined) }),
});

/** Such as "2027-01-05T18:30:00+01:00 (Tuesday, Europe/Berlin)". */
export function describeTime(time: Date, timeZone?: string): string {
  const format = formatFor(timeZone);
  const part = Object.fromEntries(format.formatToParts(time).map(({ type, value }) => [type, value]));
  const offset = part.timeZoneName?.replace('GMT', '') || '+00:00';
  const zone = timeZone ?? format.resolvedOptions().timeZone ?? 'local time';
  return `${part.year}-${part.month}-${part.day}T${part.hour}:${part.minute}:${part.second}${offset} (${part.weekday}, ${zone})`;
}

function formatFor(timeZone?: string): Intl.DateTimeFormat {
  const date = { weekday: 'long', year: 'numeric', month: '2-digit', day: '2-digit' } as const;
  const clock = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;
  try {
    return new Intl.DateTimeFormat('en-US', { ...date, ...clock, timeZone, timeZoneName: 'longOffset' });
  } catch {
    throw new Error(`Unknown timezone "${timeZone}". Use an IANA name, such as Asia/Tokyo or UTC.`);
  }
}
