import { Bindings } from './bindings.js';
import type { Definitions } from './definitions.js';
import {
  callsIn,
  dotted,
  type Expression,
  nodesIn,
  partsOf,
  type RuleNode,
  referencesIn,
  type Term,
  termName,
} from './syntax.js';

/** The lines of a rule that depend on the tool's name alone. They tell cheaply that a call is not its concern. */
export function toolTestsOf(rule: RuleNode, definitions: Definitions): string[] {
  const bindings = new Bindings([rule]);
  const pathOf = (owner: RuleNode, name: Term): string => dotted(definitions.expanded(owner, name));
  const readsOnlyTool = (helper: RuleNode): boolean =>
    namesIn(helper).every((name) => !/^input\b(?!\.call\.tool$)/.test(pathOf(helper, name)));
  const standsAlone = (expression: Expression): boolean => {
    const operators = new Set(callsIn(expression).map(({ operator }) => operator));
    return namesIn(expression).every((name) => {
      // A variable may hide a rule of the same name.
      if (bindings.sourcesOf(rule, termName(partsOf(name)[0] ?? name)).length > 0) return false;
      const { rules } = definitions.named(rule, name);
      if (rules.length === 0) return operators.has(name) || pathOf(rule, name) === 'input.call.tool';
      return rules.flatMap((helper) => definitions.reachedFrom(helper)).every(readsOnlyTool);
    });
  };
  const texts = (rule.body ?? []).filter(standsAlone).flatMap(({ location }) => location?.text ?? []);
  return texts.map((text) => Buffer.from(text, 'base64').toString());
}

/** Whole references, and the variables that do not just start one. */
export function namesIn(root: unknown): Term[] {
  const references = referencesIn(root);
  const heads = new Set(references.map((reference) => partsOf(reference)[0]));
  const variables = (nodesIn(root) as unknown as Term[]).filter((node) => node.type === 'var' && !heads.has(node));
  return [...references, ...variables];
}
