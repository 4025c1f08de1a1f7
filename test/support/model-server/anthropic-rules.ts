import { refuseIf, refuseLoneSurrogates } from './rejection.ts';
import { checkSignatures } from './signatures.ts';
import { blocksOf } from './turns.ts';

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const MB = 1024 * 1024;

/** The first match gives the thinking types and the efforts that a model takes. */
const MODELS: [RegExp, string[], string[]][] = [
  [/(haiku|sonnet)-4-5/, ['disabled', 'enabled'], []],
  [/opus-4-5/, ['disabled', 'enabled'], ['low', 'medium', 'high']],
  [/-4-6/, ['adaptive', 'disabled', 'enabled'], ['low', 'medium', 'high', 'max']],
  [/sonnet-5-5/, ['adaptive', 'between_tools'], EFFORTS],
  [/opus-5-[56]|sonnet-5-6|fable|mythos/, ['adaptive'], EFFORTS],
  [/./, ['adaptive', 'disabled'], EFFORTS],
];

export function checkAnthropic({ body, headers, bytes }) {
  refuseIf(bytes > 128 * MB, 'Request exceeds the maximum allowed number of bytes', 413);
  refuseIf(!headers['anthropic-version'], 'anthropic-version: header is required');
  refuseIf(!body.model || !(body.max_tokens > 0), 'model and max_tokens: Field required');
  refuseIf(!body.messages?.length || body.messages.length > 100_000, 'messages: between 1 and 100000 are required');
  refuseLoneSurrogates(body);
  for (const field of headers['anthropic-version'] >= '2026-10-21' ? ['temperature', 'top_p', 'top_k'] : []) {
    refuseIf(field in body, `${field}: Extra inputs are not permitted`);
  }
  if (body.model.includes('claude')) checkFeatures(body, headers['anthropic-beta'] ?? '');
  checkTools(body.tools ?? []);
  checkMessages(body.messages);
  checkBlocks(body);
  checkSignatures(body);
}

function checkFeatures(body, betas: string) {
  const { model, thinking, max_tokens } = body;
  const [, types, efforts] = MODELS.find(([pattern]) => pattern.test(model));
  const effort = body.output_config?.effort;
  const old = /-4-5/.test(model);
  refuseIf(max_tokens > (old ? 64_000 : 128_000), `max_tokens: ${max_tokens} is above the maximum for ${model}`);
  refuseIf(thinking && !types.includes(thinking.type), `thinking.type: ${thinking?.type} is not supported on ${model}`);
  refuseIf(effort && !efforts.includes(effort), `output_config.effort: ${effort} is not supported on ${model}`);
  refuseIf(
    thinking?.type === 'enabled' && !(thinking.budget_tokens >= 1024 && thinking.budget_tokens < max_tokens),
    'thinking.budget_tokens: must be at least 1024 and less than max_tokens',
  );
  refuseIf(
    /disabled|between_tools/.test(thinking?.type) && /xhigh|max/.test(effort) && /-5-5|opus-5/.test(model),
    `thinking.type: ${thinking?.type} is not supported at effort ${effort}`,
  );
  refuseIf(
    thinking?.display === 'updates' && !betas.includes('thinking-display-updates'),
    'thinking.display: "updates" needs its beta',
  );
  refuseIf(
    thinking?.block_binding && (thinking.type === 'disabled' || !betas.includes('thinking-binding-controls')),
    'thinking.block_binding: Extra inputs are not permitted',
  );
  refuseIf(
    /any|tool/.test(body.tool_choice?.type) && /(opus|sonnet)-5-[56]|fable-5-\d/.test(model),
    'tool_choice: forced tool use is not supported on this model',
  );
  refuseIf(!old && body.messages.at(-1).role === 'assistant', 'This model does not support assistant message prefill');
  refuseIf(body.compaction && body.context_management, 'compaction: cannot be combined with context_management');
}

function checkTools(tools) {
  refuseIf(new Set(tools.map((tool) => tool.name)).size < tools.length, 'tools: Tool names must be unique');
  refuseIf(tools.length && tools.every((tool) => tool.defer_loading), 'tools: at least one must not be deferred');
  tools.forEach(({ name, input_schema: schema, strict, defer_loading, cache_control }, i) => {
    refuseIf(!/^[\w-]{1,128}$/.test(name), `tools.${i}.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'`);
    refuseIf(schema?.type !== 'object', `tools.${i}.input_schema.type: Input should be 'object'`);
    refuseIf(schema.oneOf ?? schema.anyOf ?? schema.allOf, `tools.${i}.input_schema: no union at the top level`);
    refuseIf(strict && JSON.stringify(schema).includes('"nullable":'), `tools.${i}.input_schema: unknown keyword`);
    refuseIf(defer_loading && cache_control, `tools.${i}: a deferred tool cannot be cached`);
  });
}

function checkMessages(messages) {
  const turns = [];
  messages.forEach(({ role, content }, i) => {
    refuseIf(!['user', 'assistant', 'system'].includes(role), `messages.${i}.role: unexpected role "${role}"`);
    refuseIf(!content?.length, `messages.${i}: all messages must have non-empty content`);
    refuseIf(
      role === 'system' && (messages[i - 1]?.role !== 'user' || (messages[i + 1]?.role ?? 'assistant') !== 'assistant'),
      `messages.${i}: a system message must follow a user turn, and be last or precede an assistant turn`,
    );
    if (turns.at(-1)?.role === role) turns.at(-1).blocks.push(...blocksOf(content));
    else turns.push({ role, blocks: [...blocksOf(content)], path: `messages.${i}` });
  });

  const seen = new Set();
  let open = new Set();
  const refuseOpen = (path: string) =>
    refuseIf(open.size, `${path}: tool_use ids were found without tool_result blocks immediately after: ${[...open]}`);
  for (const { role, blocks, path } of turns) {
    const calls = new Set();
    for (const block of blocks) {
      if (block.type === 'tool_result') {
        refuseIf(role !== 'user' || !open.delete(block.tool_use_id), `${path}: unexpected tool_use_id in tool_result`);
        refuseIf(block.is_error && !block.content?.length, `${path}: content cannot be empty if is_error is true`);
      } else refuseOpen(path);
      refuseIf(role === 'assistant' && /document|image/.test(block.type), `${path}: ${block.type} in assistant turn`);
      refuseIf(role === 'user' && block.type === 'text' && block.citations, `${path}: citations on user text`);
      if (block.type !== 'tool_use') continue;
      refuseIf(!/^[\w-]+$/.test(block.id), `${path}.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'`);
      refuseIf(!block.name, `${path}.tool_use.name: String should have at least 1 character`);
      refuseIf(block.input?.constructor !== Object, `${path}.tool_use.input: Input should be a valid dictionary`);
      refuseIf(seen.has(block.id), `${path}: tool_use ids must be unique`);
      seen.add(block.id);
      calls.add(block.id);
    }
    refuseOpen(path);
    open = calls;
  }
  refuseOpen('messages');
}

function checkBlocks(body) {
  const blocks = [...blocksOf(body.system), ...body.messages.flatMap((message) => blocksOf(message.content))].flatMap(
    (block) => (block.type === 'tool_result' && Array.isArray(block.content) ? [block, ...block.content] : block),
  );
  const markers = [...(body.tools ?? []), ...blocks, body].flatMap((part) => part.cache_control ?? []);
  refuseIf(markers.length > 4, `A maximum of 4 blocks with cache_control may be provided. Found ${markers.length}.`);
  refuseIf(/5m.*1h/.test(markers.map(({ ttl = '5m' }) => ttl).join()), 'cache_control: 1h must come before 5m');
  for (const block of blocks) {
    refuseIf(!block.type || /^(reasoning|function_call|message)/.test(block.type), `unknown block type ${block.type}`);
    refuseIf(block.type === 'text' && !block.text.trim(), 'text content blocks must contain non-whitespace text');
    refuseIf(block.type.endsWith('thinking') && block.cache_control, 'thinking blocks cannot have cache_control');
  }

  const images = blocks.filter((block) => block.type === 'image').map((block) => block.source);
  refuseIf(images.length > (/-4-5/.test(body.model) ? 100 : 600), 'too many images in the request');
  const side = images.length > 20 ? 2000 : 8000;
  for (const { media_type, data } of images) {
    refuseIf(!/^image\/(jpeg|png|gif|webp)$/.test(media_type), `image.source.media_type: ${media_type} is unsupported`);
    refuseIf(data.length > 10 * MB, 'image exceeds 10 MB maximum');
    const head = Buffer.from(data.slice(0, 32), 'base64');
    const isPng = head.length === 24 && head.toString('latin1', 1, 4) === 'PNG';
    refuseIf(
      isPng && Math.max(head.readUInt32BE(16), head.readUInt32BE(20)) > side,
      `At least one of the image dimensions exceed max allowed size: ${side} pixels`,
    );
  }
}
