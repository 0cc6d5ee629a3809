import { type Capabilities, WASM_BUILTINS } from './builtins.js';
import { REFUSAL_SETS, RULES_PACKAGE } from './entry.js';
import {
  callsIn,
  type Located,
  type Module,
  nodesIn,
  packageOf,
  type RuleNode,
  referencesIn,
  ruleNameOf,
  type Term,
  termName,
} from './syntax.js';

export type LintFinding = [at: Located, message: string];

const REFUSAL_FIELDS = ['code', 'message', 'fix', 'param', 'value'];
const EXAMPLE = 'contains {"code": "…", "message": "…"} if { … }';

/** Finds Rego that `opa` accepts, but that would refuse nothing, or that tries to do more than refuse. */
export class Linter {
  /** Every rule, as `data.package.name`. */
  readonly #defined: string[];
  readonly #mentioned: Set<unknown>;
  readonly #missing: Set<string>;

  /** @param isWhole False if some file did not parse, so that nothing is known of what it defines and uses. */
  constructor(
    modules: Module[],
    { builtins }: Capabilities,
    private readonly isWhole: boolean,
  ) {
    const namesIn = (module: Module): string[] => (module.rules ?? []).map(ruleNameOf);
    const paths = modules.flatMap((module) => namesIn(module).map((name) => `data.${packageOf(module)}.${name}`));
    this.#defined = [...new Set(paths)];
    const uses = modules.flatMap(({ imports, rules = [] }) => [
      imports,
      rules.map(({ head: { ref: _, ...head }, ...rule }) => [head, rule]),
    ]);
    this.#mentioned = new Set(nodesIn(uses).map(({ value }) => value));
    const own = new Set(modules.flatMap(namesIn));
    this.#missing = new Set(
      builtins.map(({ name }) => name).filter((name) => !WASM_BUILTINS.has(name) && !own.has(name)),
    );
  }

  *findingsIn(module: Module): Generator<LintFinding> {
    const name = packageOf(module);
    if (/^zonegate(?:$|\.(?!rules))/.test(name)) {
      yield [
        module.package,
        `package ${name} is the base policy's, which cannot be redefined. Add refusals in package ${RULES_PACKAGE}`,
      ];
    } else if (name !== RULES_PACKAGE && !/^lib(?:$|\.)/.test(name)) {
      yield [module.package, `nothing reads package ${name}. Use package ${RULES_PACKAGE}, or lib.NAME for helpers`];
    }
    for (const rule of module.rules ?? []) {
      if (name === RULES_PACKAGE && REFUSAL_SETS.includes(ruleNameOf(rule))) yield* refusalFindings(rule);
      else if (this.#isIdle(rule, name)) {
        yield [
          rule,
          `nothing reads "${ruleNameOf(rule)}". A policy can only add to the sets deny and ask of package ${RULES_PACKAGE}`,
        ];
      }
    }
    for (const call of callsIn(module.rules)) {
      if (!this.#missing.has(call.name)) continue;
      const hint = call.name.startsWith('time.') ? '. Use input.time' : '';
      yield [call, `the built-in ${call.name} is not available in Wasm${hint}`];
    }
    for (const reference of this.isWhole ? referencesIn([module.imports, module.rules]) : []) {
      const path = termName(reference);
      if (path.startsWith('data.') && !this.#isDefined(path)) {
        yield [reference, `${path} is not defined. Rules see input and your own Rego, and no other data`];
      }
    }
  }

  /** A rule that looks as if it should decide something, and that no other rule uses. */
  #isIdle(rule: RuleNode, inPackage: string): boolean {
    const name = ruleNameOf(rule);
    if (!this.isWhole || rule.head.args || this.#mentioned.has(name)) return false;
    if (inPackage.startsWith('lib')) return REFUSAL_SETS.includes(name);
    return (
      inPackage === RULES_PACKAGE && (rule.head.value?.type === 'boolean' || !rule.head.value || name === 'decision')
    );
  }

  #isDefined(path: string): boolean {
    const known = `${path.replace(/\.\*.*/, '')}.`;
    return this.#defined.some((rule) => known.startsWith(`${rule}.`) || `${rule}.`.startsWith(known));
  }
}

function* refusalFindings(rule: RuleNode): Generator<LintFinding> {
  const { key, value, ref } = rule.head;
  const name = ruleNameOf(rule);
  if (!key || value || ref.length > 1) yield [rule, `${name} must be a set. Write: ${name} ${EXAMPLE}`];
  else if (key.type === 'object') {
    const fields = key.value as [Term, Term][];
    for (const [{ type, value: field }, given] of fields) {
      if (type !== 'string') continue;
      if (!REFUSAL_FIELDS.includes(String(field))) {
        yield [given, `a refusal has no field "${field}". It has ${REFUSAL_FIELDS.join(', ')}`];
      } else if (isNotText(given)) yield [given, `a refusal's "${field}" must be a string`];
    }
  } else if (isNotText(key)) yield [rule, `a refusal is an object or a message. Write: ${name} ${EXAMPLE}`];
}

function isNotText({ type }: Term): boolean {
  return ['null', 'boolean', 'number', 'array', 'set', 'object'].includes(type);
}
