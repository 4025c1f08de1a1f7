import type { Report } from './failure.ts';
import type { Traits } from './models.ts';

/** What a refusal teaches about a server. `note` tells the user what that costs them. */
export interface Lesson {
  traits: Traits;
  note?: string;
}

const OPTIONAL_FIELD =
  /cache_control|eager_input_streaming|output_config|effort|adaptive|budget_tokens|thinking\.|\bdisplay\b|stream_options|include_usage|reasoning\.summary|reasoning summaries|anthropic-version|support thinking/i;
const UNKNOWN_FIELD =
  /extra (inputs|fields)|extra_forbidden|additional properties|(unknown|unrecognized|unsupported|unexpected) (request )?(field|param|argument|key|name|propert)|\b(thinking|reasoning|include)\W+(is )?(not supported|unsupported|not allowed)/i;

const LESSONS: [RegExp[], Lesson][] = [
  [[/reasoning_content/, /missing|passed back|required/i], { traits: { reasoningField: 'required' } }],
  [
    [/messages/, /reasoning(_content|_details)?\b(?!_)/, /unsupported|not permitted|not allowed|unknown|unrecognized/i],
    { traits: { reasoningField: 'refused' } },
  ],
  [[/must alternate|role 'user' after role 'tool'/i], { traits: { alternates: true } }],
  [[/tool.call id/i, /\b9\b/], { traits: { callIds: /^[a-zA-Z0-9]{9}$/ } }],
  [
    [
      /(not|n't|no \w+ found that) support\w* (\w+ )?(image|vision|multimodal)|image(_url| input|s)? (is|are) (not|only) supported|variant .image|not a multimodal|should be 'Input text'/i,
    ],
    { traits: { blind: true }, note: 'This model cannot see images, so it gets a note in place of each.' },
  ],
  [[/^(?!.*budget_tokens).*max_tokens/s], { traits: { maxOutput: 8192 } }],
  [
    [new RegExp(`${OPTIONAL_FIELD.source}|${UNKNOWN_FIELD.source}`, 'i')],
    {
      traits: { plain: true },
      note: 'The server refused an optional field, so requests now go without cache markers, thinking settings or effort.',
    },
  ],
];

/** The first lesson that fits a refusal and has not been learnt yet. */
export function lessonFrom({ status, clues }: Report, learnt: readonly Lesson[]): Lesson | undefined {
  // llama.cpp reports what its chat template refuses as a 500.
  if (![400, 404, 422, 500].includes(status ?? 0)) return undefined;
  return LESSONS.find(([signs, lesson]) => !learnt.includes(lesson) && signs.every((sign) => sign.test(clues)))?.[1];
}
