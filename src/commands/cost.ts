import type { Command } from '../core/command.ts';
import { promptTokens } from '../core/provider.ts';
import { plural } from '../core/text.ts';
import { contextTokensOf } from '../store/selectors.ts';
import type { Spent, State } from '../store/state.ts';
import type { Store } from '../store/store.ts';

const count = (tokens: number) => tokens.toLocaleString('en-US');
const share = (part: number, whole: number) => `${whole ? Number(((100 * part) / whole).toFixed(1)) : 0}%`;

export function costCommand(store: Store): Command {
  return {
    name: 'cost',
    description: "Show this conversation's cost, tokens and cache hit rate",
    whileWorking: true,
    run: (_, ui) => ui.show('Cost', { kind: 'text', text: report(store.getState()) }),
  };
}

function report({ spent, history, status: { model } }: State): string {
  const { usage } = spent;
  const context = contextTokensOf(history);
  const rows: [string, string][] = [
    ['Cost', cost(spent)],
    ['Input', `${count(usage.input)} tokens`],
    ['Cache reads', `${count(usage.cacheRead)} tokens`],
    ['Cache writes', `${count(usage.cacheWrite)} tokens`],
    ['Output', `${count(usage.output)} tokens`],
    ['Cache hit rate', share(usage.cacheRead, promptTokens(usage))],
  ];
  if (model) {
    const { contextWindow } = model;
    rows.push(['Context', `${count(context)} of ${count(contextWindow)} tokens (${share(context, contextWindow)})`]);
  }
  return rows.map(([label, value]) => label.padEnd(16) + value).join('\n');
}

function cost({ costUsd, unpriced }: Spent): string {
  const known = `$${costUsd.toFixed(costUsd > 0 && costUsd < 1 ? 4 : 2)}`;
  if (!unpriced) return known;
  const unknown = `${plural(unpriced, 'request')} with no known price`;
  return costUsd ? `${known}, and ${unknown}` : `unknown: ${unknown}`;
}
