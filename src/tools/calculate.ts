import * as z from 'zod';
import { defineTool } from '../core/tool.ts';

export const calculate = defineTool({
  name: 'calculate',
  description: 'Evaluate arithmetic exactly, such as "2^70 / 3 + sqrt(2)".',
  schema: z.object({ expression: z.string() }),
  effects: () => [],
  async run({ expression }, { signal }) {
    const { evaluate } = await import('./arithmetic.ts');
    return { content: await evaluate(expression, signal) };
  },
});
