import { forEachChild, type ParameterExpansionPart, type SyntaxNode } from 'unbash';
import type { Analysis } from './analysis.js';
import { pathsOf } from './paths.js';
import type { State, Stream } from './state.js';
import { doubtAboutVariable } from './variables.js';
import { ownTextOf, refuseZshExpansion } from './zsh.js';

/** What each substitution prints. */
export type Outputs = Map<SyntaxNode, Stream>;

const COMPARES_NUMBERS = /^-(?:eq|ne|lt|le|gt|ge)$/;
const TESTS_TEXT = /^-[nzo]$/;
const NUMBER = /^-?\d+$/;
const ALWAYS_A_NUMBER = /^(?:\$[?#$!]|\$\{#\w+(?:\[[@*]\])?\}|\$?(?:RANDOM|SECONDS))$/;

/** Walks every substitution below `root`, and reports the expansions that can run code that is not written there. */
export function runExpansions(analysis: Analysis, root: SyntaxNode, state: State): Outputs {
  const outputs: Outputs = new Map();
  const pending = [root];
  for (const node of pending) {
    if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') {
      // Here bash joins continued lines before it parses them, which can move a quote or the end of a comment.
      const isJoined = (node.text.startsWith('`') || root.type === 'HereDocBody') && node.text.includes('\\\n');
      if (!node.script || isJoined || node.text.startsWith('${'))
        analysis.opaque(node.text, 'this substitution is not followed');
      analysis.substitutions++;
      const { script } = node;
      outputs.set(node, script && analysis.listings.passingOn(() => analysis.run(script, state, undefined)).output);
    } else if (node.type === 'ArithmeticExpansion' || node.type === 'ArithmeticCommand') {
      if (node.expression) checkArithmetic(analysis, node.expression, state);
      else analysis.opaque('(( ))', 'its arithmetic does not parse');
    } else {
      checkNode(analysis, node, state);
      forEachChild(node, (child) => pending.push(child));
    }
  }
  return outputs;
}

function checkNode(analysis: Analysis, node: SyntaxNode, state: State): void {
  refuseZshExpansion(analysis, ownTextOf(node));
  if (node.type === 'ExtendedGlob') analysis.opaque(node.text, 'some shells run code in such a pattern');
  if (node.type === 'ParameterExpansion') checkParameter(analysis, node, state);
  if (node.type === 'Assignment' && node.index) checkNumber(analysis, node.index.text, state);
  if (node.type === 'ArrayValue' && node.elements.some(({ text }) => text.startsWith('['))) {
    analysis.opaque('([…]=…)', 'an array index can run code');
  }
  if (node.type === 'TestBinary' && COMPARES_NUMBERS.test(node.operator)) {
    for (const side of [node.left, node.right]) checkNumber(analysis, side.text, state);
  }
  if (node.type === 'TestUnary' && !TESTS_TEXT.test(node.operator)) {
    const { text, value, parts } = node.operand;
    const position = { param: analysis.context.param, effect: 'read' } as const;
    if (node.operator === '-t') {
      checkNumber(analysis, text, state);
    } else if (/^-[vR]$/.test(node.operator)) {
      if (!/^\w+$/.test(text)) analysis.opaque(text, 'an array index can run code');
    } else if (!parts || !/[$`]/.test(text)) {
      analysis.add(pathsOf(analysis, value, position, state));
    }
  }
}

function checkParameter(analysis: Analysis, node: ParameterExpansionPart, state: State): void {
  const { text, parameter, prefix, index, operation } = node;
  const isOrdinary = /^(?:\w+|[@*#?$!-])$/.test(parameter) && operation?.type !== 'Unknown';
  if (!isOrdinary || prefix === '!' || operation?.type === 'Transform') {
    analysis.opaque(text, 'this expansion can run code that a variable holds');
  }
  if (index && !/^[@*]$/.test(index.text)) checkNumber(analysis, index.text, state);
  if (operation?.type === 'Slice') {
    for (const bound of [operation.offset, operation.length]) if (bound?.text) checkNumber(analysis, bound.text, state);
  }
  if (operation?.type === 'Default' && operation.operator.endsWith('=')) {
    const doubt = doubtAboutVariable(analysis, parameter, undefined, false);
    if (doubt) analysis.opaque(text, doubt.why);
  }
}

/** Bash evaluates a variable's value as arithmetic in turn, and `a[$(…)]` in it runs a command. */
function checkNumber(analysis: Analysis, source: string, { variables }: State): void {
  const text = source.trim().replace(/^"(.*)"$/, '$1');
  const value = variables.get(text.replace(/^\$\{(\w+)\}$|^\$/, '$1'))?.text ?? text;
  if (!NUMBER.test(value) && !ALWAYS_A_NUMBER.test(text)) {
    analysis.opaque(source, 'arithmetic on an unknown value can run code');
  }
}

export function checkArithmetic(analysis: Analysis, expression: SyntaxNode, state: State): void {
  const pending = [expression];
  for (const node of pending) {
    if (node.type === 'ArithmeticWord') {
      checkNumber(analysis, node.value, state);
      analysis.nested(() => runExpansions(analysis, node, state));
    } else if (node.type === 'ArithmeticCommandExpansion') {
      checkNumber(analysis, node.text, state);
      if (node.script) analysis.run(node.script, state, undefined);
    } else {
      if ('operator' in node && /^(?:\+\+|--|(?:[-+*/%&|^]|<<|>>)?=)$/.test(node.operator)) {
        analysis.opaque(node.operator, 'arithmetic sets a variable');
      }
      forEachChild(node, (child) => pending.push(child));
    }
  }
}
