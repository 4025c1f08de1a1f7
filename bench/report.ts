import type { Agent, Figures } from './agent.ts';
import { median } from './measure.ts';

/** The most that a figure of ours may be, as a multiple of the best competitor's. */
const BARS: Figures = {
  'Start to first request, ms': 0.5,
  'Start to typing, ms': 1,
  'Headless task, ms': 0.5,
  'Step overhead, ms': 0.5,
  'The same near step 150, ms': 0.5,
  'CPU for a streamed reply, ms': 0.5,
  'Key echo while streaming, ms': 1,
  'Interrupt to command dead, ms': 1,
  'Processes left of 4': 0,
  '39 MB of output, ms': 2,
  'Memory at rest, MB': 0.6,
  'Memory over 150 steps, MB': 0.7,
  'Memory in the flood, MB': 0.7,
  'First request, bytes': 1.3,
};

function format(value: number): string {
  if (Number.isNaN(value)) return '';
  return value === Infinity ? 'never' : value.toLocaleString('en', { maximumFractionDigits: value < 20 ? 1 : 0 });
}

/** A Markdown table of medians. In a race, each figure of ours is followed by its multiple of the best competitor's. */
export function report(results: Map<Agent, Figures[]>): string {
  const agents = [...results.keys()];
  const peers = agents.filter((agent) => !agent.ours);
  const names = new Set([...results.values()].flat().flatMap(Object.keys));
  const rows = [...names].map((name) => {
    const figure = (agent: Agent) => median(results.get(agent)?.flatMap((figures) => figures[name] ?? []) ?? []);
    const best = Math.min(...peers.map(figure).filter(Number.isFinite));
    const bar = Number.isFinite(best) ? BARS[name] : undefined;
    const cells = agents.map((agent) => {
      const value = figure(agent);
      if (!agent.ours || bar === undefined || Number.isNaN(value)) return format(value);
      return `${format(value)} (${(value && value / best).toFixed(2)}${value > bar * best ? ', over' : ''})`;
    });
    return [name, ...cells, ...(peers.length > 0 ? [String(bar ?? '')] : [])];
  });
  const head = ['', ...agents.map((agent) => agent.name), ...(peers.length > 0 ? ['Bar'] : [])];
  const widths = head.map((_, column) => Math.max(...[head, ...rows].map((row) => row[column].length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
