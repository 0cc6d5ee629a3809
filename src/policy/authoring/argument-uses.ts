import { keysAlong } from '../argument-paths.js';
import type { ArgumentPath, ArgumentUses, NeedyRule } from '../argument-uses.js';
import { Definitions } from './definitions.js';
import { REFUSAL_SETS, RULES_PACKAGE, type RuleApart } from './entry.js';
import { argumentOf, type ExpressionMeaning, isTool, Meanings } from './meanings.js';
import { Needs } from './needs.js';
import { type Module, nodesIn, packageOf, type RuleNode, ruleNameOf, type Term } from './syntax.js';
import { toolTestsOf } from './tool-tests.js';

/** How the Rego uses arguments, and the syntax of each rule in `uses.rules`. */
export function argumentUsesIn(modules: Module[]): { uses: ArgumentUses; needy: RuleApart[] } {
  const definitions = new Definitions(modules);
  const refusals = modules
    .flatMap((module) => (packageOf(module) === RULES_PACKAGE ? (module.rules ?? []) : []))
    .filter((rule) => REFUSAL_SETS.includes(ruleNameOf(rule)));
  const read = new Map<string, ArgumentPath>();
  const needy = new Map<RuleNode, NeedyRule>();
  for (const rule of refusals) {
    const reached = definitions.reachedFrom(rule);
    const meanings = new Meanings(definitions, reached);
    const used = reached.flatMap((each) => usedIn(each, meanings));
    for (const path of used.flatMap((meaning) => keysAlong(argumentOf(meaning) ?? [])))
      read.set(JSON.stringify(path), path);
    const needs = new Needs(definitions, reached).find();
    const decision = ruleNameOf(rule) as NeedyRule['decision'];
    if (needs.length > 0)
      needy.set(rule, {
        decision,
        code: textOf(rule, 'code', meanings),
        message: textOf(rule, 'message', meanings),
        readsTool: used.some(isTool),
        needs,
      });
  }
  const apart = [...needy.keys()].map((rule) => ({ rule, toolTests: toolTestsOf(rule, definitions) }));
  return { uses: { read: [...read.values()], rules: [...needy.values()] }, needy: apart };
}

function usedIn(rule: RuleNode, meanings: Meanings): ExpressionMeaning[] {
  const terms = nodesIn(rule).filter(({ type, terms }) => type === 'ref' || type === 'var' || type === 'call' || terms);
  // `not object.get(…)` and `object.get(…)` alone are expressions, and no terms.
  return terms.flatMap((node) =>
    meanings.of(rule, node.terms ? { type: 'call', value: node.terms } : (node as unknown as Term)),
  );
}

function textOf(rule: RuleNode, field: string, meanings: Meanings): string | undefined {
  const [text, other] = meanings.of(rule, rule.head.key, [field]);
  return text?.term.type === 'string' && !other ? String(text.term.value) : undefined;
}
