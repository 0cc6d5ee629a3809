import { FAIL_BUILTIN } from '../wasm.js';
import type { Builtin } from './builtins.js';
import type { Sources } from './opa.js';
import { type RuleNode, ruleNameOf } from './syntax.js';

export const RULES_PACKAGE = 'zonegate.rules';
export const REFUSAL_SETS = ['deny', 'ask'];

const ENTRY_FILE = 'zonegate.entry.rego';
const APART = 'zonegate_rule_';

/** opa-wasm's `sprintf` knows no `%q`, and cannot print what is not a scalar. */
const SPRINTF = `sprintf(replace(a0, "%q", "%j"), [printable(a1[i]) | a1[i] == a1[i]])`;
const PRINTABLE = `printable(value) := value if type_name(value) in {"string", "number", "boolean"}
else := json.marshal(value)`;

/**
 * The entrypoint of a user's module. In Wasm a built-in that fails is just undefined, and the rule that
 * called it would refuse nothing. So each one in `builtins` is replaced by one that stops the evaluation.
 *
 * @param sets Those of `deny` and `ask` that the user defines.
 * @param apart How many rules `setApart` has named.
 */
export function entryFiles(sets: string[], builtins: Builtin[], apart: number): Sources {
  const members = REFUSAL_SETS.map((set) => `"${set}": ${sets.includes(set) ? `data.${RULES_PACKAGE}.${set}` : '[]'}`);
  const replacements = builtins.map(({ name }, index) => ` with ${name} as strict${index}`);
  const source = [
    'package zonegate.entry',
    'import future.keywords.if\nimport future.keywords.in',
    `refusals := found if { found := {${members.join(', ')}}${replacements.join('')} }`,
    `alone := found if { found := picked${replacements.join('')} }`,
    'default picked := []',
    ...Array.from({ length: apart }, (_, n) => [
      `picked := data.${RULES_PACKAGE}.${APART}${n} if input.rule == ${n}`,
      `picked := data.${RULES_PACKAGE}.${APART}${n}_fits if input.fits == ${n}`,
    ]).flat(),
    PRINTABLE,
    ...builtins.map((builtin, index) => strictVersion(builtin, `strict${index}`)),
  ].join('\n\n');
  // In Rego v1 `contains` is a keyword, and cannot follow `with`.
  const manifest = { rego_version: 1, file_rego_versions: { [`/${ENTRY_FILE}`]: 0 } };
  return { [ENTRY_FILE]: source, '.manifest': JSON.stringify(manifest) };
}

export interface RuleApart {
  rule: RuleNode;
  toolTests: string[];
}

/** The sources, with each of `rules` in a set of its own that feeds the one it was in. No line moves. */
export function setApart(sources: Sources, rules: RuleApart[]): Sources {
  const changed = { ...sources };
  for (const [index, { rule, toolTests }] of [...rules.entries()].reverse()) {
    const { file: path = '', row = 1, col = 1 } = rule.location ?? {};
    const file = path.replace(/^\.\//, '');
    const [set, own] = [ruleNameOf(rule), APART + index];
    const head = new RegExp(`^((?:[^\\n]*\\n){${row - 1}}[^\\n]{${col - 1}})${set}`, 'u');
    const renamed = changed[file]?.replace(head, `$1${own}`);
    const feed = `${set} contains ${own}_member if some ${own}_member in ${own}`;
    changed[file] = `${renamed}\n${feed}\n${own}_fits contains true if { ${['true', ...toolTests].join('; ')} }\n`;
  }
  return changed;
}

function strictVersion({ name, infix, decl }: Builtin, alias: string): string {
  const args = (decl.args ?? []).map((_, index) => `a${index}`);
  const call = name === 'sprintf' ? SPRINTF : `${name}(${args})`;
  const why = JSON.stringify(`${infix ? `the operator ${infix}` : `${name}()`} was given a value that it cannot take`);
  // An empty collection has no largest member, and that is no error.
  const unless = name === 'max' || name === 'min' ? ' if not a0 in {[], set()}' : '';
  return `${alias}(${args}) := result if { result := ${call} } else := ${FAIL_BUILTIN}(${why})${unless}`;
}
