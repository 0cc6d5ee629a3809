import type { Need } from '../argument-uses.js';
import { argumentOf, type Meanings } from './meanings.js';
import { type CallNode, type RuleNode, valuesOf } from './syntax.js';

/** The arguments and facts that a call tests for being a constant, as `args.force == true` or `args.port in {22, 23}` does. */
export function exactTestsIn(
  rule: RuleNode,
  { name, args }: CallNode,
  meanings: Meanings,
): Pick<Need, 'path' | 'probes'>[] {
  const isMember = name === 'internal.member_2';
  if (!isMember && name !== 'equal' && name !== 'eq') return [];
  const sides = args.map((arg, side) => meanings.of(rule, arg, isMember && side ? [null] : []));
  return sides.flatMap((given, side) => {
    const probes = valuesOf(sides[1 - side]?.map(({ term }) => term) ?? []);
    const paths = given.map(argumentOf).filter((path) => path !== undefined);
    return probes.length > 0 ? paths.map((path) => ({ path, probes })) : [];
  });
}
