import { randomUUID } from 'node:crypto';
import type { Delta } from '../../core/provider.ts';
import { parseArguments, type RawCall } from '../wire.ts';

export interface CallFragment {
  index?: number | null;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null };
  /** Gemini's signature, which may come in a fragment of its own. */
  extra_content?: unknown;
}

/**
 * Joins fragments into calls. Servers omit or reuse `index`, and omit, repeat or renew `id`, so neither can be
 * trusted alone. A call always begins with its name.
 */
export function gatherCalls(onDelta: (delta: Delta) => void) {
  const all: RawCall[] = [];
  const byIndex = new Map<number, RawCall>();

  function continued({ index, id, function: called }: CallFragment, json: string): RawCall | undefined {
    const name = called?.name;
    const indexed = typeof index === 'number';
    const call = indexed ? byIndex.get(index) : (all.findLast((known) => known.id === id) ?? all.at(-1));
    if (!name) return call ?? (id ? all.findLast((known) => known.id === id) : all.at(-1));
    if (!call?.name) return call;
    if (name !== call.name) return undefined;
    // The same name again begins a second call only where the first cannot go on.
    if (json) return json.trimStart().startsWith('{') && isWhole(call.json) ? undefined : call;
    return id && id !== call.id && (!call.json || isWhole(call.json)) ? undefined : call;
  }

  function add(fragment: CallFragment): void {
    const given = fragment.function?.arguments ?? '';
    const json = typeof given === 'string' ? given : JSON.stringify(given);
    let call = continued(fragment, json);
    if (!call) {
      call = { type: 'raw-call', id: fragment.id || `call_${randomUUID().slice(0, 8)}`, name: '', json: '' };
      all.push(call);
    }
    if (typeof fragment.index === 'number') byIndex.set(fragment.index, call);
    if (!call.name && fragment.function?.name) {
      call.name = fragment.function.name;
      onDelta({ type: 'call', name: call.name });
    }
    if (fragment.extra_content) call.native = { extra_content: fragment.extra_content };
    call.json += json;
    if (json && call === all.at(-1)) onDelta({ type: 'arguments', text: json });
  }

  return { all, add };
}

const isWhole = (json: string): boolean => json.trimEnd().endsWith('}') && !parseArguments(json).malformed;
