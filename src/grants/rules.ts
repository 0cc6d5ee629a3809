import type { Rule, Terms } from '../schema/grant.js';
import { InvalidValue } from '../targets/kinds/invalid-value.js';
import { NO_SYMLINKS, type Place, parsePath } from '../targets/kinds/path.js';
import { lineDigestOf } from '../targets/tools/call-targets.js';
import { type ErrorCode, ZonegateError } from '../util/errors.js';
import { TYPOGRAPHIC_QUOTE } from '../util/typographic-quotes.js';
import { type Pattern, patternOf } from './patterns.js';

const ANY_QUOTE = new RegExp(TYPOGRAPHIC_QUOTE);
const OUTER_QUOTE = new RegExp(`^\\s*${TYPOGRAPHIC_QUOTE}|${TYPOGRAPHIC_QUOTE}\\s*$`);
const CLOSING_PAIR = new RegExp(`(?<!^)${TYPOGRAPHIC_QUOTE}.*${TYPOGRAPHIC_QUOTE}$`);
const QUOTED = 'it has a typographic quote. Use straight quotes, or none';

/** Terms whose rules are canonical. Refuses a name that could never match. */
export function canonicalTerms<Given extends Terms>(terms: Given, place: Place): Given {
  const { tools, session = '', allow } = terms;
  for (const name of [...tools, session]) refuseQuotedName(name);
  return { ...terms, allow: canonicalRules(allow, place) };
}

export function refuseQuotedName(name: string): void {
  if (OUTER_QUOTE.test(name))
    throw new ZonegateError('invalid_grant', `The name ${JSON.stringify(name)} could never match: ${QUOTED}`);
}

/** Rules in canonical form, with symlinks followed now. Refuses any that could never match. */
export function canonicalRules(rules: Rule[], place: Place, code: ErrorCode = 'invalid_grant'): Rule[] {
  return rules.map((rule, index) => {
    try {
      if (hasStrayQuote(rule)) throw new InvalidValue(QUOTED);
      const { kind, match } = patternOf(rule, place).rule;
      if (match.includes('*') && !rule.match.includes('*'))
        throw new InvalidValue(`it leads to ${match}, which has a *`);
      if (rule.within !== undefined && kind !== 'command') throw new InvalidValue('only a command rule takes "within"');
      return { ...rule, kind: kind as Rule['kind'], match, within: rule.within && parsePath(rule.within, place).value };
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      const which = `allow[${index}]: the ${rule.kind} rule ${JSON.stringify(rule.match)}`;
      throw new ZonegateError(code, `${which} could never match: ${error.message}`);
    }
  });
}

function hasStrayQuote({ kind, match, params = [], within = '' }: Rule): boolean {
  if ((kind === 'email' || kind === 'command') && ANY_QUOTE.test(match)) return true;
  // The name of a file or of a company may itself end in a quoted word.
  const mayQuote = kind === 'path' || kind.startsWith('id:');
  const names = [mayQuote ? match.replace(CLOSING_PAIR, '') : match, within.replace(CLOSING_PAIR, ''), ...params];
  return names.some((name) => OUTER_QUOTE.test(name));
}

/** The pattern of a rule that is already canonical. */
export function compileRule(rule: Rule): Pattern {
  const pattern = patternOf(rule, NO_SYMLINKS);
  const { from, params, within, effect, line } = rule;
  return {
    ...pattern,
    rule: {
      ...pattern.rule,
      ...(from && { from }),
      ...(params && { params }),
      ...(within && { within }),
      ...(effect && { effect }),
      ...(line && { line: lineDigestOf(line) }),
    },
  };
}
