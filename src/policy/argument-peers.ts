import { isObject } from '../util/json.js';
import { valuesAt } from './argument-paths.js';
import { type ArgumentPath, type Need, UNLIKELY } from './argument-uses.js';

const MAX_PEER_VALUES = 16;

/** A need as it is for one call, given the values in `input` that the rule compares it with. */
export function besidePeers(need: Need, input: object): Need {
  if (!need.peers) return need;
  if (need.expects === 'key')
    return {
      ...need,
      probes: need.peers.flatMap((path) => valuesAt(input, path).filter(isObject).flatMap(Object.keys)),
    };
  const given = need.peers.flatMap((path) => valuesAt(input, path).flat()).filter(isScalar);
  // Rego puts every text above every number, and "100" below "20".
  if (need.expects === 'number or text') return given.some(isNumeric) ? { ...need, expects: 'number' } : need;
  const spelled = given.flatMap((value) => (typeof value === 'string' ? [value, value.toLowerCase()] : [value]));
  const values = [...new Set(spelled)].slice(0, MAX_PEER_VALUES);
  const keys = [UNLIKELY, ...values.map(String)];
  return { ...need, probes: [...need.probes, ...values].map((value) => holding(value, need.below ?? [], keys)) };
}

/** An object serves for a list too, since Rego goes through both alike. */
function holding(value: unknown, [step, ...rest]: ArgumentPath, keys: string[]): unknown {
  if (step === undefined) return value;
  return Object.fromEntries((step === null ? keys : [step]).map((key) => [key, holding(value, rest, keys)]));
}

function isScalar(value: unknown): boolean {
  return value !== undefined && typeof value !== 'object';
}

function isNumeric(value: unknown): boolean {
  return /^-?\d+(?:\.\d+)?(?:e[+-]\d+)?$/.test(String(value));
}
