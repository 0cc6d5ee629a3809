import { ZonegateError } from '../errors.js';
import { NO_SYMLINKS, type Place, parsePath } from '../targets/path.js';
import { InvalidValue } from '../targets/target.js';
import type { Rule } from './claims.js';
import { type Pattern, patternOf } from './patterns.js';

/** Rules in canonical form, with symlinks followed now. Refuses any that could never match. */
export function canonicalRules(rules: Rule[], place: Place): Rule[] {
  return rules.map((rule, index) => {
    try {
      const { kind, match } = patternOf(rule, place).rule;
      if (match.includes('*') && !rule.match.includes('*'))
        throw new InvalidValue(`it leads to ${match}, which has a *`);
      if (rule.within !== undefined && kind !== 'command') throw new InvalidValue('only a command rule takes "within"');
      return { ...rule, kind: kind as Rule['kind'], match, within: rule.within && parsePath(rule.within, place).value };
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error;
      const which = `allow[${index}]: the ${rule.kind} rule ${JSON.stringify(rule.match)}`;
      throw new ZonegateError('invalid_grant', `${which} could never match: ${error.message}`);
    }
  });
}

/** The pattern of a rule that is already canonical. */
export function compileRule(rule: Rule): Pattern {
  const pattern = patternOf(rule, NO_SYMLINKS);
  const { from, params, within } = rule;
  return {
    ...pattern,
    rule: { ...pattern.rule, ...(from && { from }), ...(params && { params }), ...(within && { within }) },
  };
}
