import * as z from 'zod';
import { defineTool } from '../core/tool.ts';

export const todoTool = defineTool({
  name: 'todo',
  description: 'Replace the checklist that the user sees. Use it for work of several steps, and keep it current.',
  schema: z.object({
    items: z.array(z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'completed']) })).max(100),
  }),
  effects: () => [],
  async run({ items }) {
    const summary = `${items.filter((item) => item.status === 'completed').length} of ${items.length} done`;
    return { content: `Checklist saved: ${summary}.`, view: { kind: 'plan', items, summary } };
  },
});
