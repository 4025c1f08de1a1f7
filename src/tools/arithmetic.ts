import { runInNewContext } from 'node:vm';
import { all, create, type FactoryFunctionMap, type MathNode } from 'mathjs';
import { codeOf } from '../core/errors.ts';

/** About the most that the library's trigonometry supports. */
const DIGITS = 500;
/** The most for which the library can still tell neighbours apart: its tolerance must be a JavaScript number. */
const WHOLE_DIGITS = 320;
const ROUNDED_DIGITS = 30;
const LONGEST_EXPRESSION = 2000;
const TIME_LIMIT_MS = 2000;

/** From numbers to a number. The library's other functions build matrices of any size, or evaluate text. */
const FUNCTIONS = `abs sign sqrt cbrt pow exp log log2 log10 round floor ceil fix mod gcd lcm factorial
  combinations permutations min max sum prod mean median std variance hypot sin cos tan asin acos atan atan2
  sinh cosh tanh asinh acosh atanh`.split(/\s+/);

// The default tolerances would have comparisons, `floor` and `mod` treat large neighbours as equal.
const math = create(all as FactoryFunctionMap, { number: 'BigNumber', precision: DIGITS, relTol: 1e-323, absTol: 0 });

export function evaluate(expression: string): string {
  if (!expression.trim()) throw new Error('The expression is empty.');
  if (expression.length > LONGEST_EXPRESSION) throw new Error(`The limit is ${LONGEST_EXPRESSION} characters.`);
  const tree = math.parse(withUsualSpellings(expression.trim()));
  try {
    // The script is this constant, never the expression: `vm` is here only because it can stop a long computation.
    return runInNewContext('work()', { work: () => format(compute(tree)) }, { timeout: TIME_LIMIT_MS });
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error(`The calculation takes over ${TIME_LIMIT_MS / 1000} seconds. Use a command.`);
  }
}

const SPELLINGS = { '**': '^', '×': '*', '÷': '/', '−': '-', π: 'pi', 'ln(': 'log(', 'Math.': '', 'math.': '' };

function withUsualSpellings(expression: string): string {
  return Object.entries(SPELLINGS).reduce((text, [from, to]) => text.replaceAll(from, to), expression);
}

/** Works from the leaves up, so that every value on the way is known to be in range before it is used. */
function compute(node: MathNode): unknown {
  const value = withKnownOperands(node).compile().evaluate();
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

function withKnownOperands(node: MathNode): MathNode {
  const known = (operand: MathNode) => new math.ConstantNode(compute(operand) as number);
  if (math.isFunctionNode(node)) {
    if (!FUNCTIONS.includes(node.fn.name)) throw new Error(`Unknown function. These exist: ${FUNCTIONS.join(' ')}.`);
    const operands = node.args.flatMap((operand) => (math.isArrayNode(operand) ? operand.items : [operand]));
    return new math.FunctionNode(node.fn, operands.map(known));
  }
  if (['ConstantNode', 'SymbolNode', 'OperatorNode', 'ParenthesisNode'].includes(node.type)) return node.map(known);
  throw new Error('Give one arithmetic expression, with no assignments, matrices, ranges or properties.');
}

function format(value: unknown): string {
  if (!math.isBigNumber(value)) return math.format(value, { precision: 14 });
  // A value that fills the precision was cut off there; any shorter one is exact.
  if (value.isInteger() || value.precision() < DIGITS - 10) return value.toFixed();
  return `${value.toSignificantDigits(ROUNDED_DIGITS)} (rounded)`;
}
