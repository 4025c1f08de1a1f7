import type { SyntaxNode } from 'unbash';

/** Syntax that can run text which is no command. Arithmetic, for one, runs a substitution held in a variable. */
export function obscurityOf(node: SyntaxNode): string | undefined {
  const isNumber = (text: string) => /^(-?\d+|\$[?#])$/.test(text.trim());
  const arithmetic = 'it does arithmetic on text that could hold a command';
  switch (node.type) {
    case 'Function':
      return 'it defines a function';
    case 'Coproc':
    case 'Select':
      return `it uses ${node.type.toLowerCase()}`;
    case 'FileDescriptorVariable':
      return 'a redirect sets a variable';
    case 'ArithmeticWord':
      return isNumber(node.value) ? undefined : arithmetic;
    case 'ArithmeticCommandExpansion':
      return arithmetic;
    case 'TestUnary':
      return /^-[vR]$/.test(node.operator) ? arithmetic : undefined;
    case 'TestBinary': {
      const compares = /^-(eq|ne|[lg][te])$/.test(node.operator);
      return compares && !(isNumber(node.left.value) && isNumber(node.right.value)) ? arithmetic : undefined;
    }
    case 'Assignment':
      return node.index || node.value.type === 'ArrayValue' ? 'it sets an array' : undefined;
    case 'ParameterExpansion': {
      const { prefix, index, operation } = node;
      const plain = /^(Default|Remove|Replace|CaseModification)$/.test(operation?.type ?? 'Default');
      const indexed = index && !isNumber(index.value) && !/^[@*]$/.test(index.value);
      return prefix === '!' || indexed || !plain || operation?.operator.endsWith('=')
        ? `${node.text} could run or set something`
        : undefined;
    }
    default:
      return undefined;
  }
}
