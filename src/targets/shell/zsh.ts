// Hosts run a line in the user's own shell. These are the places where zsh does more than bash with the same text.
import type { SyntaxNode } from 'unbash';
import type { Analysis, Doubt } from './analysis.js';
import type { Arg } from './state.js';

// `$=a`, `$~a`, `$^a` and `$+a`; the subscript of `$a[i]`; a modifier, as in `$a:h`.
const EXPANSION = /\$[=~^+]|\$#?(?:\w+|[@*#?$!-])(?:\[|:[aAcefFghlpPqQrsStuwWx&])/;
const UNQUOTED_PARTS = new Set(['Literal', 'SimpleExpansion', 'Glob', 'BraceExpansion']);
const NUMBER = /^[-+]?[\d.]*$/;
const DIRECTIVE = /%[^%a-zA-Z]*[%a-zA-Z]/g;
const TAKES_TEXT = /^%[-\d. ]*[sbqc]$/;

/** `source` is text that bash would search for expansions. */
export function refuseZshExpansion(analysis: Analysis, source: string): void {
  if (source.includes('$') && EXPANSION.test(source.replace(/\\(.)/gs, (_, char) => (char === '\n' ? '' : ' ')))) {
    analysis.opaque(source, 'zsh expands it differently from bash');
  }
}

/** A node's own text, without what is quoted or nested in it. */
export function ownTextOf(node: SyntaxNode): string {
  if (node.type !== 'Word' && node.type !== 'DoubleQuoted' && node.type !== 'HereDocBody') return '';
  return node.parts?.map(({ type, text }) => (UNQUOTED_PARTS.has(type) ? text : ' ')).join('') ?? node.text;
}

/** `>!a` overwrites `a`, `<1-9>` is a glob, and in `10>a` the number is a word. */
export function isZshRedirection(descriptor: number, operator: string, target: string): boolean {
  return descriptor > 9 || target.startsWith('!') || (operator === '<' && /^\d*-\d*$/.test(target));
}

/** zsh evaluates what `printf` takes for a number as arithmetic, and `a[$(…)]` in it runs a command. */
export function doubtsAboutPrintf([format, ...values]: Arg[]): Doubt[] {
  const directives = format?.text.match(DIRECTIVE)?.filter((directive) => directive !== '%%') ?? [];
  if (directives.every((directive) => TAKES_TEXT.test(directive))) return [];
  const isInOrder =
    !directives.some((directive) => /[*$%]/.test(directive.slice(1))) &&
    !values.some(({ unknown, glob }) => unknown === 'many' || glob);
  const isSafe = ({ text, unknown }: Arg, index: number): boolean =>
    (!unknown && NUMBER.test(text)) || (isInOrder && TAKES_TEXT.test(directives[index % directives.length] ?? ''));
  return values.every(isSafe) ? [] : [{ why: 'zsh can run code in what printf takes for a number' }];
}
