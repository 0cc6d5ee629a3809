import { inputSchema, jsonSchemaOf } from '../../schema/policy-input.js';
import { loadRules } from '../policy.js';
import type { CompiledRules } from '../user-bundle.js';
import { ONE_RULE_ENTRYPOINT, RULES_ENTRYPOINT } from '../user-rules.js';
import { argumentUsesIn } from './argument-uses.js';
import { type Capabilities, mayFail, wasmCapabilities } from './builtins.js';
import { entryFiles, REFUSAL_SETS, RULES_PACKAGE, setApart } from './entry.js';
import { InputUses, oneOf } from './input-uses.js';
import { Linter } from './lint.js';
import type { Mistakes } from './mistakes.js';
import { Opa, type OpaError, type Sources } from './opa.js';
import { callsIn, type Module, packageOf, ruleNameOf } from './syntax.js';

const PLAINER: Record<string, string> = { 'match error': 'the two sides have different types, and never match' };

/** Checks the user's Rego, and compiles it unless the policy has mistakes. */
export function compileRules(sources: Sources, mistakes: Mistakes): CompiledRules | undefined {
  return Opa.use(sources, (opa) => {
    const capabilities: Capabilities = JSON.parse(opa.run('capabilities', '--current').output);
    const modules = check(opa, Object.keys(sources), capabilities, mistakes);
    if (mistakes.any) return undefined;

    const own = modules.filter((module) => packageOf(module) === RULES_PACKAGE);
    const defined = own.flatMap(({ rules = [] }) => rules.map(ruleNameOf));
    const called = new Set(callsIn(modules).map(({ name }) => name));
    const { uses, needy } = argumentUsesIn(modules);
    const entry = entryFiles(
      REFUSAL_SETS.filter((set) => defined.includes(set)),
      capabilities.builtins.filter((builtin) => called.has(builtin.name) && mayFail(builtin)),
      needy.length,
    );
    opa.add({ ...setApart(sources, needy), ...entry });
    const allowed = opa.aside('capabilities.json', wasmCapabilities(capabilities));
    const entrypoints = [RULES_ENTRYPOINT, ONE_RULE_ENTRYPOINT].map((name) => `--entrypoint=${name}`);
    const wasm = opa.wasm('--bundle', ...entrypoints, `--capabilities=${allowed}`);
    // An older `opa` compiles fewer built-ins into a module, which shows only when it is loaded.
    loadRules({ wasm });
    return { sources, wasm, arguments: uses };
  });
}

/** Gives the files that parse. `opa` stops at the first kind of error it meets, so each kind is looked for apart. */
function check(opa: Opa, files: string[], capabilities: Capabilities, mistakes: Mistakes): Module[] {
  const note = ({ location, message, details }: OpaError, file = location?.file ?? ''): void =>
    mistakes.add({ file, line: location?.row || 1, message: (PLAINER[message] ?? message) + oneOf(details?.oneOf) });

  const parsed = new Map<string, Module>();
  for (const file of files) {
    const { result, errors } = opa.report<Module>('parse', '--json-include=locations,-comments', `./${file}`);
    for (const error of errors) note(error, file);
    if (result) parsed.set(file, result);
    else opa.remove(file);
  }
  const modules = [...parsed.values()];
  const isWhole = parsed.size === files.length;

  const finders = [new Linter(modules, capabilities, isWhole), new InputUses(modules)];
  const faulted = new Set<string>();
  for (const [file, module] of parsed) {
    for (const [{ location }, message] of finders.flatMap((finder) => [...finder.findingsIn(module)])) {
      mistakes.add({ file, line: location?.row ?? 1, message });
      faulted.add(`${file}:${location?.row}`);
    }
  }

  const schema = opa.aside('input.json', jsonSchemaOf(inputSchema));
  for (const error of opa.report('check', `--schema=${schema}`, '--max-errors=1000', '.').errors) {
    // What seems undefined may be defined in a file that did not parse.
    const isDoubtful = !isWhole && /^undefined function|is unsafe$/.test(error.message);
    if (!isDoubtful && !faulted.has(`${error.location?.file}:${error.location?.row}`)) note(error);
  }
  return modules;
}
