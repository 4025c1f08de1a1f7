import { setImmediate } from 'node:timers/promises';
import { all, create, type FactoryFunctionMap, type MathNode } from 'mathjs';

/** About the most that the library's trigonometry supports. */
const DIGITS = 500;
/** The most for which the library can still tell neighbours apart: its tolerance must be a JavaScript number. */
const WHOLE_DIGITS = 320;
const ROUNDED_DIGITS = 30;
const LONGEST_EXPRESSION = 2000;

/** From numbers to a number. The library's other functions build matrices of any size, or evaluate text. */
const FUNCTIONS = `abs sign sqrt cbrt pow exp log log2 log10 round floor ceil fix mod gcd lcm factorial
  combinations permutations min max sum prod mean median std variance hypot sin cos tan asin acos atan atan2
  sinh cosh tanh asinh acosh atanh`.split(/\s+/);

/** These take time in proportion to their operands, and nothing can stop one that has started. */
const SLOW = /^(factorial|combinations|permutations|sinh|cosh|tanh)$/;
const LARGEST_SLOW_OPERAND = 1000;

// The default tolerances would have comparisons, `floor` and `mod` treat large neighbours as equal.
const math = create(all as FactoryFunctionMap, { number: 'BigNumber', precision: DIGITS, relTol: 1e-323, absTol: 0 });

export async function evaluate(expression: string, signal?: AbortSignal): Promise<string> {
  if (!expression.trim()) throw new Error('The expression is empty.');
  if (expression.length > LONGEST_EXPRESSION) throw new Error(`The limit is ${LONGEST_EXPRESSION} characters.`);
  return format(await compute(math.parse(withUsualSpellings(expression.trim())), signal));
}

const SPELLINGS = { '**': '^', '×': '*', '÷': '/', '−': '-', π: 'pi', 'ln(': 'log(', 'Math.': '', 'math.': '' };

function withUsualSpellings(expression: string): string {
  return Object.entries(SPELLINGS).reduce((text, [from, to]) => text.replaceAll(from, to), expression);
}

/** Works from the leaves up, so that each value is known to be in range before it is used, and pauses at each step. */
async function compute(node: MathNode, signal?: AbortSignal): Promise<unknown> {
  const operands: MathNode[] = [];
  for (const operand of operandsOf(node)) {
    operands.push(new math.ConstantNode((await compute(operand, signal)) as number));
  }
  const name = math.isFunctionNode(node) ? node.fn.name : math.isOperatorNode(node) ? node.fn : '';
  if (SLOW.test(name) && operands.some((operand) => math.abs(operand.evaluate()) > LARGEST_SLOW_OPERAND)) {
    throw new Error(`${node} takes too long: ${name} goes up to ${LARGEST_SLOW_OPERAND}. Use a command.`);
  }
  await setImmediate(undefined, { signal });
  const step = math.isFunctionNode(node)
    ? new math.FunctionNode(node.fn, operands)
    : node.map(() => operands.shift() as MathNode);
  const value = step.evaluate();
  if (typeof value === 'function' || typeof value === 'string') throw new Error(`${node} is not a number.`);
  const size = math.isUnit(value) ? value.value : value;
  if (math.isBigNumber(size)) {
    if (!size.isFinite()) throw new Error(`${node} has no finite value.`);
    if (size.e >= WHOLE_DIGITS || size.e < -2 * DIGITS) {
      throw new Error(`${node} has over ${WHOLE_DIGITS} digits. Use a command.`);
    }
  }
  return value;
}

function operandsOf(node: MathNode): MathNode[] {
  if (math.isFunctionNode(node)) {
    if (!FUNCTIONS.includes(node.fn.name)) throw new Error(`Unknown function. These exist: ${FUNCTIONS.join(' ')}.`);
    return node.args.flatMap((operand) => (math.isArrayNode(operand) ? operand.items : [operand]));
  }
  if (math.isOperatorNode(node)) return node.args;
  if (math.isParenthesisNode(node)) return [node.content];
  if (math.isConstantNode(node) || math.isSymbolNode(node)) return [];
  throw new Error('Give one arithmetic expression, with no assignments, matrices, ranges or properties.');
}

function format(value: unknown): string {
  if (!math.isBigNumber(value)) return math.format(value, { precision: 14 });
  // A value that fills the precision was cut off there; any shorter one is exact.
  if (value.isInteger() || value.precision() < DIGITS - 10) return value.toFixed();
  return `${value.toSignificantDigits(ROUNDED_DIGITS)} (rounded)`;
}
