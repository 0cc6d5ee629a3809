import { entryOf } from '../../util/maps.js';
import { type Module, nodesIn, packageOf, partsOf, type RuleNode, ruleNameOf, type Term, termName } from './syntax.js';

/** The user's rules by name, as each file sees them. */
export class Definitions {
  readonly #modules = new Map<RuleNode, Module>();
  readonly #byName = new Map<string, RuleNode[]>();

  constructor(modules: Module[]) {
    for (const module of modules) {
      for (const rule of module.rules ?? []) {
        this.#modules.set(rule, module);
        entryOf(this.#byName, `data.${packageOf(module)}.${ruleNameOf(rule)}`, () => []).push(rule);
      }
    }
  }

  /** The parts of a variable or a reference in `rule`, with an import or the name of a rule written out. */
  expanded(rule: RuleNode, term: Term): Term[] {
    const [head, ...rest] = term.type === 'var' ? [term] : term.type === 'ref' ? partsOf(term) : [];
    const module = this.#modules.get(rule);
    if (!head || !module) return [];
    const name = termName(head);
    const imported = module.imports?.find(({ alias, path }) => (alias ?? partsOf(path).at(-1)?.value) === name);
    if (imported && /^(?:input|data)\b/.test(termName(imported.path))) return [...partsOf(imported.path), ...rest];
    const isRule = this.#byName.has(`data.${packageOf(module)}.${name}`);
    return isRule ? [...module.package.path, { type: 'string', value: name }, ...rest] : [head, ...rest];
  }

  /** The rules that a term names, and the parts of it that follow their name. */
  named(rule: RuleNode, term: Term): { rules: RuleNode[]; rest: Term[] } {
    const parts = this.expanded(rule, term);
    const ruleAt = (_: Term, index: number) =>
      this.#byName.get(termName({ type: 'ref', value: parts.slice(0, index + 1) }));
    const found = parts.map(ruleAt);
    const index = found.findIndex(Boolean);
    return { rules: found[index] ?? [], rest: parts.slice(index + 1) };
  }

  /** `start`, and every rule that it depends on. */
  reachedFrom(start: RuleNode): RuleNode[] {
    const reached = new Set([start]);
    for (const rule of reached) {
      const { ref: _, ...head } = rule.head;
      for (const node of nodesIn({ ...rule, head }))
        for (const used of this.named(rule, node as unknown as Term).rules) reached.add(used);
    }
    return [...reached];
  }
}
