import * as z from 'zod';
import type { ToolSpec } from '../core/provider.ts';
import type { Tool } from '../core/tool.ts';

/** What the model is told of a tool. */
export function specOf({ name, description, schema, parameters }: Tool): ToolSpec {
  if (parameters) return { name, description, parameters };
  const { $schema, ...generated } = z.toJSONSchema(schema, {
    io: 'input',
    // zod spells out the bounds of every integer, which would only cost tokens.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    },
  });
  return { name, description, parameters: generated };
}
