export interface Turn {
  role: 'system' | 'user' | 'assistant' | 'result';
  text: string;
}

export const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

const textOf = (content): string =>
  blocksOf(content)
    .flatMap((block) => block.text ?? [])
    .join('\n');

export function turnsOf(wire: string, body): Turn[] {
  const system = body.system ?? body.instructions;
  const turns = (body.messages ?? blocksOf(body.input)).flatMap((message) => {
    if (message.type === 'function_call_output') return { role: 'result', text: textOf(message.output) };
    if (message.role === 'tool') return { role: 'result', text: textOf(message.content) };
    if (wire !== 'anthropic' || message.role !== 'user') {
      return { role: message.role ?? 'assistant', text: textOf(message.content) };
    }
    const blocks = blocksOf(message.content);
    const results = blocks.filter((block) => block.type === 'tool_result');
    return [
      ...results.map((block) => ({ role: 'result', text: textOf(block.content) })),
      ...(blocks.length > results.length ? [{ role: 'user', text: textOf(blocks) }] : []),
    ];
  });
  return system ? [{ role: 'system', text: textOf(system) }, ...turns] : turns;
}
