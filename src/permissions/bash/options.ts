import type { Word } from './words.ts';

/** Whether an argument is one of these options: alone, in a bundle such as `-rf`, with a value, or abbreviated. */
function isOption(argument: string, options: string): boolean {
  if (!argument.startsWith('-') || argument === '--') return false;
  const long = argument.startsWith('--') ? argument.split('=', 1)[0] : undefined;
  return options
    .split(' ')
    .some((option) => (long ? option.startsWith(long) : option.length === 2 && argument.includes(option.charAt(1))));
}

/** For finding danger. It does not stop at `--`, which may itself be the value of an option. */
export const hasOption = (args: Word[], options: string): boolean => args.some(({ value }) => isOption(value, options));

/** The arguments that are not options, nor the values of the `valued` ones. */
export function operandsOf(args: Word[], valued = ''): Word[] {
  const takesValue = valued.split(' ');
  const operands: Word[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as Word;
    if (word.value === '--') return [...operands, ...args.slice(index + 1)];
    if (!/^-./.test(word.value)) operands.push(word);
    else if (takesValue.includes(word.value)) index++;
  }
  return operands;
}

/** Splits off the options that come first. `familiar` says that each is known and listed, as `plain` or `valued`. */
export function leadingOptions(args: Word[], { plain = '', valued = '' }: { plain?: string; valued?: string }) {
  const [plains, valueds] = [plain.split(' '), valued.split(' ')];
  const options: { name: string; value?: Word }[] = [];
  let index = 0;
  for (let word = args[0]; word && /^-./.test(word.value); word = args[index]) {
    const text = word.value;
    index++;
    if (text === '--') break;
    const name = text.startsWith('--') ? text.replace(/=.*/s, '') : text.slice(0, 2);
    if (valueds.includes(text)) options.push({ name, value: args[index++] });
    else if (!valueds.includes(name)) options.push({ name: text });
    else options.push({ name, value: { ...word, value: text.slice(name.length + (name.length > 2 ? 1 : 0)) } });
  }
  const familiar =
    options.every(({ name, value }) => value || plains.includes(name)) &&
    args.slice(0, index).every((word) => word.known && !word.glob);
  return { options, familiar, rest: args.slice(index) };
}
