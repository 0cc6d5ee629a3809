import type { ArgumentPath } from '../argument-uses.js';
import { argumentOf, type Meanings } from './meanings.js';
import { callNodeOf, nodesIn, partsOf, type RuleNode, type Term } from './syntax.js';

/** As `caps[args.currency]`: an object that the Rego writes out, read under a key that comes from an argument. */
export interface TableLookup {
  path: ArgumentPath;
  keys: (string | number)[];
  /** Every term in the table. */
  terms: object[];
}

export function tableLookupsIn(rule: RuleNode, term: Term | undefined, meanings: Meanings): TableLookup[] {
  const parts = term?.type === 'ref' ? partsOf(term) : [];
  return parts.flatMap((key, at) => {
    const paths = at > 0 ? argumentsBehind(rule, key, meanings) : [];
    if (paths.length === 0) return [];
    const tables = meanings
      .of(rule, { type: 'ref', value: parts.slice(0, at) })
      .flatMap(({ term, steps }) => (term.type === 'object' && steps.length === 0 ? [term] : []));
    const keys = tables
      .flatMap(({ value }) => value as [Term, Term][])
      .flatMap(([{ value }]) => (typeof value === 'string' || typeof value === 'number' ? value : []));
    return keys.length > 0 ? paths.map((path) => ({ path, keys: [...new Set(keys)], terms: nodesIn(tables) })) : [];
  });
}

/** The arguments that a term is, or that built-ins such as `lower` make it from. */
export function argumentsBehind(rule: RuleNode, term: Term | undefined, meanings: Meanings): ArgumentPath[] {
  return meanings.of(rule, term).flatMap((meaning) => {
    const path = argumentOf(meaning);
    return path
      ? [path]
      : (callNodeOf(meaning.term)?.args.flatMap((arg) => argumentsBehind(meaning.rule, arg, meanings)) ?? []);
  });
}
