import { refuseIf, refuseLoneSurrogates } from './rejection.ts';
import { blocksOf } from './turns.ts';

const checkName = (name: string) => refuseIf(!/^[\w-]{1,64}$/.test(name), `Invalid function name '${name}'`);

export function checkChat({ body }) {
  refuseLoneSurrogates(body);
  refuseIf(!body.model || !body.messages?.length, 'model and messages are required');
  refuseIf(body.tools?.length === 0, "Invalid 'tools': empty array");
  refuseIf(body.tool_choice && !body.tools, "'tool_choice' is only allowed when 'tools' are specified");
  refuseIf(/^(gpt-[5-9]|o\d)/.test(body.model) && body.max_tokens, "Unsupported parameter: 'max_tokens'");
  for (const tool of body.tools ?? []) checkName(tool.function.name);

  const open = new Set();
  const refuseOpen = () => refuseIf(open.size, `These tool_call_ids did not have response messages: ${[...open]}`);
  for (const message of body.messages) {
    if (message.role === 'tool') {
      refuseIf(!open.delete(message.tool_call_id), "A message with role 'tool' must answer a preceding tool call");
      refuseIf(
        blocksOf(message.content).some((block) => block.type !== 'text'),
        "A message with role 'tool' holds text only",
      );
      continue;
    }
    refuseOpen();
    refuseIf(message.tool_calls?.length === 0, "Invalid 'tool_calls': empty array");
    refuseIf(!message.content?.length && !message.tool_calls, `The ${message.role} message must not be empty`);
    refuseIf(
      message.tool_calls && /deepseek|kimi/.test(body.model) && message.reasoning_content === undefined,
      'reasoning_content is missing in an assistant tool call message',
    );
    for (const { id, function: called } of message.tool_calls ?? []) {
      refuseIf(!id || id.length > 40 || open.has(id), `Invalid tool call id '${id}'`);
      refuseIf(typeof called.arguments !== 'string', 'Tool call arguments must be a string');
      checkName(called.name);
      open.add(id);
    }
  }
  refuseOpen();
}

export function checkResponses({ body }) {
  refuseLoneSurrogates(body);
  refuseIf(!body.model || !body.input?.length, 'model and input are required');
  for (const tool of body.tools ?? []) checkName(tool.name);

  const open = new Set();
  const items = blocksOf(body.input);
  items.forEach((item, index) => {
    if (item.type === 'function_call') {
      refuseIf(!item.call_id || item.call_id.length > 64 || open.has(item.call_id), `Invalid call_id ${item.call_id}`);
      checkName(item.name);
      open.add(item.call_id);
    } else if (item.type === 'function_call_output') {
      refuseIf(!open.delete(item.call_id), `No tool call found for function call output ${item.call_id}`);
    } else if (item.type === 'reasoning') {
      refuseIf(item.encrypted_content !== `sealed-${item.id}`, 'The encrypted content could not be verified.');
      refuseIf(
        !items[index + 1]?.id,
        `Item '${item.id}' of type 'reasoning' was provided without its required following item.`,
      );
    } else refuseIf(!item.role && item.type !== 'text', `Invalid input item type '${item.type}'`);
    // The server gives these ids to the item that follows a reasoning item.
    const reasoning = item.id?.match(/_after_(.+)/)?.[1];
    refuseIf(
      reasoning && items[index - 1]?.id !== reasoning,
      `Item '${item.id}' was provided without its required 'reasoning' item: '${reasoning}'.`,
    );
  });
  refuseIf(open.size, `No tool output found for function call ${[...open]}`);
}
