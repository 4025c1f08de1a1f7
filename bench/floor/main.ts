// The least that an agent on these libraries can do: the SDK's stream, one bash in one terminal, and a single Ink text
// of the last lines. It has no Markdown, panes, sessions, undo or permissions, so its figures are the floor for ours.
// With --kept, commands run as kept.ts has them.
import Anthropic from '@anthropic-ai/sdk';
import { httpFetch, sdkResponse } from '../../src/providers/http.ts';
import { createPace } from '../../src/providers/pace.ts';

const TAIL = 4000;

let shown = '';
const isHeadless = process.argv.includes('-p');
if (!isHeadless) void import('./screen.tsx').then(({ drawScreen }) => drawScreen(() => shown));

async function work() {
  const { run } = await (process.argv.includes('--kept') ? import('./kept.ts') : import('./bare.ts'));
  const client = new Anthropic({ fetch: httpFetch(process.env, sdkResponse) });
  const tools = [{ name: 'bash', input_schema: { type: 'object' as const } }];
  const messages: Anthropic.MessageParam[] = [{ role: 'user', content: 'Do the task' }];
  while (true) {
    const pace = createPace(new AbortController().signal);
    let json = '';
    for await (const event of await client.messages.create({
      model: 'm',
      max_tokens: 1,
      tools,
      messages,
      stream: true,
    })) {
      if (event.type !== 'content_block_delta') continue;
      if (event.delta.type === 'input_json_delta') json += event.delta.partial_json;
      if (event.delta.type !== 'text_delta') continue;
      shown = (shown + event.delta.text).slice(-TAIL);
      pace.note({ type: 'text', text: event.delta.text });
      await pace.restIfDue();
    }
    if (!json) return;
    const id = `call_${messages.length}`;
    const input = JSON.parse(json);
    shown = await run(input.command);
    messages.push(
      { role: 'assistant', content: [{ type: 'tool_use', id, name: 'bash', input }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: shown }] },
    );
  }
}
void work().then(() => isHeadless && process.stdout.write(shown, () => process.exit()));
