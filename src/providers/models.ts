import { UsageError } from '../core/errors.ts';

/** Dollars for a million tokens. A cache write costs a quarter more than input. */
export interface Price {
  input: number;
  output: number;
  cacheRead: number;
}

/** What a model takes. It follows the model's id, wherever the model is served. */
export interface Traits {
  claude?: boolean;
  contextWindow?: number;
  maxOutput?: number;
  price?: Price;
  /** A model with the same prices, for one that is newer than the price list. */
  pricedAs?: string;
  /** How thinking is turned on. */
  thinking?: 'adaptive' | 'budget' | 'summary';
  /** Absent when unknown: the user's effort is then sent as it is. */
  efforts?: readonly string[];
  /** It cannot see images. */
  blind?: boolean;
  /** On the chat wire: `required` on every turn with calls, even when empty, or `refused`. Else it is echoed. */
  reasoningField?: 'required' | 'refused';
  /** A user message may only follow an assistant's. */
  alternates?: boolean;
  /** The call ids that it accepts. */
  callIds?: RegExp;
  /** The server refused an optional field, so it gets none. */
  plain?: boolean;
}

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const LOW_TO_HIGH = ['low', 'medium', 'high'];
const LOW_TO_MAX = [...LOW_TO_HIGH, 'xhigh', 'max'];

const price = (input: number, output: number, cacheRead: number) => ({ price: { input, output, cacheRead } });
const EARLIER_CLAUDE: Traits = { contextWindow: 200_000, maxOutput: 64_000, thinking: 'budget', efforts: [] };

/** Every row that matches applies, and later rows win. The price list fills in the windows and prices of the rest. */
const MODELS: [RegExp, Traits][] = [
  [/claude-/, { claude: true, contextWindow: 1e6, maxOutput: 128_000, thinking: 'adaptive', efforts: LOW_TO_MAX }],
  [/claude-\w+-4[-.]6/, { efforts: [...LOW_TO_HIGH, 'max'] }],
  [/claude-(3|\w+-4([-.][015]\b|-\d{8}|$))/, EARLIER_CLAUDE],
  [/claude-opus-4[-.]5/, { efforts: LOW_TO_HIGH }],
  [/claude-opus-5[-.][56]\b/, price(4, 20, 0.2)],
  [/claude-sonnet-5[-.][56]\b/, price(2, 10, 0.1)],
  [/claude-fable-5[-.]2\b/, price(8, 40, 0.2)],

  [/\bgpt-([5-9]|\d\d)|(^|\/)o\d/, { thinking: 'summary', efforts: LOW_TO_HIGH }],
  [/\bgpt-(5\.[2-9]|[6-9])/, { efforts: [...LOW_TO_HIGH, 'xhigh'] }],
  // The window less what is reserved for output.
  [/\bgpt-5/, { contextWindow: 272_000 }],
  [/\bgpt-(5\.6|6)/, { contextWindow: 922_000, efforts: LOW_TO_MAX }],
  [/^gpt-6\.2-sol$/, { pricedAs: 'gpt-6.1-sol' }],
  [/\bgpt-[34]/, { efforts: [] }],
  [/gpt-oss/, { efforts: LOW_TO_HIGH, blind: true }],

  [/kimi|deepseek/, { reasoningField: 'required' }],
  [/kimi-k2/, { efforts: [] }],
  [/kimi-k3|deepseek-(v4|flash)|glm-5\.3/, { contextWindow: 1e6, efforts: ['low', 'high', 'max'] }],
  [/deepseek-(chat|reasoner|r1|v3|v4-pro)|glm-[\d.]+(-air|-turbo)?$/, { blind: true }],
  [/gemini-/, { contextWindow: 1e6, efforts: LOW_TO_HIGH }],
  [/grok-4\.7/, { efforts: [...LOW_TO_HIGH, 'xhigh'] }],
  [/(mi|mini|magi|code|dev)stral/, { alternates: true, callIds: /^[a-zA-Z0-9]{9}$/ }],
  [/mistral-medium-(latest|3[-.]5)/, { contextWindow: 262_144, efforts: ['none', 'high'] }],
];

export function traitsOf(id: string): Traits {
  const rows = MODELS.filter(([pattern]) => pattern.test(id.toLowerCase()));
  return Object.assign({}, ...rows.map(([, traits]) => traits));
}

export function checkEffort(effort: string | undefined): void {
  if (effort === undefined || EFFORTS.includes(effort)) return;
  throw new UsageError(`"${effort}" is not an effort. Use one of: ${EFFORTS.join(', ')}.`);
}

/** The highest effort that the model takes and that is not above the one wanted, else its lowest. */
export function effortFor({ efforts }: Traits, wanted: string | undefined): string | undefined {
  if (!wanted || !efforts) return wanted;
  return efforts.findLast((effort) => EFFORTS.indexOf(effort) <= EFFORTS.indexOf(wanted)) ?? efforts[0];
}
