import * as z from 'zod';
import { messageOf, UsageError } from '../core/errors.ts';
import { MODES } from '../core/permission.ts';
import { parseRule } from '../permissions/rules.ts';

const count = z.int().positive();

const anyCase = <Schema extends z.ZodType>(schema: Schema) =>
  z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), schema);

const rules = z.array(
  z.string().check((context) => {
    try {
      parseRule(context.value);
    } catch (error) {
      context.issues.push({ code: 'custom', input: context.value, message: messageOf(error) });
    }
  }),
);

/** The one description of what flags and settings files may hold. */
export const settingsSchema = z
  .strictObject({
    $schema: z.string(),
    model: z.string().min(1).describe('[provider/]id'),
    api: anyCase(z.enum(['anthropic', 'chat', 'responses'])).describe('The wire that baseUrl speaks'),
    baseUrl: z.url({ protocol: /^https?$/ }).describe('Any other server. Its key is CODING_AGENT_API_KEY, or none'),
    effort: anyCase(z.string()).describe('How hard the model thinks'),
    contextWindow: count.describe("The model's window in tokens, where it is not known"),
    compactAt: count.describe('Compact at this many tokens, or at 80% of the window if that is less'),
    idleTimeout: z.number().positive().max(86_400).describe('Seconds of silence before a reply is retried'),
    systemPrompt: z.string().describe('Replaces the system prompt'),
    appendSystemPrompt: z.string().describe('Adds to the system prompt'),
    mode: anyCase(z.enum(MODES)),
    permissions: z.strictObject({ allow: rules, ask: rules, deny: rules }).partial(),
    addDirs: z.array(z.string()).describe('More folders in the workspace'),
    timeout: z.number().positive().max(3600).describe('Seconds for one command'),
    maxSteps: count.describe('For one turn'),
    maxCost: z.number().positive().describe('US dollars for one turn'),
    // Checked entry by entry where they are used, so that a broken one does not stop the rest.
    hooks: z.unknown().describe('Commands to run before a tool, after one and at the end of a turn'),
    mcpServers: z.unknown().describe('MCP servers by name, as in .mcp.json'),
  })
  .partial();

export type GivenSettings = z.infer<typeof settingsSchema>;

export const DEFAULTS = { mode: 'auto', timeout: 120, maxSteps: 200, maxCost: 10, compactAt: 200_000 } as const;

export type Settings = GivenSettings & Required<Pick<GivenSettings, keyof typeof DEFAULTS>>;

/** `place` says where a key was written, such as a file and the key, or a flag. */
export function checkSettings(value: unknown, place: (path: PropertyKey[]) => string): GivenSettings {
  const parsed = settingsSchema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new UsageError(parsed.error.issues.map((issue) => `${place(issue.path)}: ${issue.message}`).join('\n'));
}

/** Later layers win, except that lists of rules and folders add up. */
export function mergeSettings(layers: GivenSettings[]): Settings {
  const given = layers.flatMap((layer) => Object.entries(layer)).filter(([, value]) => value !== undefined);
  const listed = (list: 'allow' | 'ask' | 'deny') => layers.flatMap((layer) => layer.permissions?.[list] ?? []);
  return {
    ...DEFAULTS,
    ...Object.fromEntries(given),
    permissions: { allow: listed('allow'), ask: listed('ask'), deny: listed('deny') },
    addDirs: layers.flatMap((layer) => layer.addDirs ?? []),
  };
}
