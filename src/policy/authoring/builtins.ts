import { FAIL_BUILTIN } from '../wasm.js';

export interface Builtin {
  name: string;
  infix?: string;
  decl: { args?: unknown[] };
}

/** What `opa capabilities` prints. */
export interface Capabilities {
  builtins: Builtin[];
}

const names = (list: string): string[] => list.trim().split(/\s+/);

/** These take any value, or are gone once compiled. */
const NEVER_FAIL = names(`
  assign eq equal neq gt gte lt lte internal.member_2 internal.member_3 internal.template_string print walk type_name
  is_array is_boolean is_null is_number is_object is_set is_string base64.is_valid json.is_valid regex.is_valid
  rego.metadata.chain rego.metadata.rule`);

const MAY_FAIL = names(`
  plus minus mul div rem abs ceil floor round numbers.range to_number format_int
  bits.and bits.lsh bits.negate bits.or bits.rsh bits.xor
  count sum product max min sort and or intersection union graph.reachable
  array.concat array.flatten array.reverse array.slice
  object.filter object.get object.keys object.remove object.union object.union_n
  concat contains startswith endswith indexof lower upper replace split sprintf substring strings.replace_n
  strings.reverse trim trim_left trim_prefix trim_right trim_space trim_suffix
  glob.match regex.match regex.find_all_string_submatch_n net.cidr_contains net.cidr_intersects
  base64.decode base64.encode base64url.decode base64url.encode json.filter json.marshal json.remove json.unmarshal`);

/** The built-ins that OPA compiles into a module, and `sprintf`, which opa-wasm supplies. */
export const WASM_BUILTINS = new Set([...NEVER_FAIL, ...MAY_FAIL]);

export function mayFail({ name }: Builtin): boolean {
  return MAY_FAIL.includes(name);
}

/** What a user's module may be built with. `opa` itself then refuses any other built-in. */
export function wasmCapabilities(all: Capabilities): string {
  const fail = { name: FAIL_BUILTIN, decl: { type: 'function', args: [{ type: 'string' }], result: { type: 'any' } } };
  const builtins = all.builtins.filter(({ name }) => WASM_BUILTINS.has(name) || name === 'internal.print');
  return JSON.stringify({ ...all, builtins: [...builtins, fail] });
}
