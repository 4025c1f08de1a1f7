import { createHash } from 'node:crypto';
import { refuseIf } from './rejection.ts';
import { blocksOf } from './turns.ts';

// A signature is `prefix.previous.seal`: the hash of all that came before the reply, less thinking; the seal of the
// thinking block before it; and a hash of those two and its own text. It needs no memory, so it outlives a server.

const digest = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 16);
const sealOf = (prefix: string, previous: string, thinking: string) => digest(`${prefix}.${previous}.${thinking}`);

/** JSON in which neither key order nor cache markers count. */
const canonical = (value: unknown) =>
  JSON.stringify(value, (_, inner) => {
    if (!inner || typeof inner !== 'object' || Array.isArray(inner)) return inner;
    const entries = Object.entries(inner).filter(([key]) => key !== 'cache_control');
    return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  });

function walk(body, onThinking?: (block, path: string, prefix: string, previous: string) => void) {
  let prefix = digest(canonical([blocksOf(body.system), (body.tools ?? []).filter((tool) => !tool.defer_loading)]));
  let previous = '';
  body.messages.forEach(({ role, content }, i) => {
    const before = prefix;
    blocksOf(content).forEach((block, j) => {
      if (block.type === 'thinking') {
        onThinking?.(block, `messages.${i}.content.${j}`, before, previous);
        previous = block.signature?.split('.')[2];
      } else if (block.type !== 'redacted_thinking') prefix = digest(prefix + role + canonical(block));
    });
  });
  return { prefix, previous };
}

export function sign(body, thinking: string): string {
  const { prefix, previous } = walk(body);
  return `${prefix}.${previous}.${sealOf(prefix, previous, thinking)}`;
}

export function checkSignatures(body) {
  const forgiving = body.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block';
  walk(body, (block, path, prefix, previous) => {
    const [signedPrefix, signedPrevious, seal] = (block.signature ?? '').split('.');
    refuseIf(
      seal !== sealOf(signedPrefix, signedPrevious, block.thinking),
      `${path}: Invalid \`signature\` in \`thinking\` block`,
    );
    // The oldest thinking may be left out, but none from the middle.
    const bound = signedPrefix === prefix && (!previous || previous === signedPrevious);
    refuseIf(!bound && !forgiving, `${path}: this \`thinking\` block is bound to a different conversation`);
  });
}
