import { type ArgumentPath, FACTS, type Need } from '../argument-uses.js';
import { argumentOf, inputPathsOf, type Meanings } from './meanings.js';
import { callNodeOf, callsIn, type Expression, nodesIn, type RuleNode, type Term, valuesOf } from './syntax.js';
import { namesIn } from './tool-tests.js';

export type FactTest = Pick<Need, 'path' | 'probes' | 'peers' | 'below'>;

/** For any other built-in, such as `split` or `regex.match`, no value that passes can be made up. */
const SIMPLE_BUILTINS = new Set([
  ...['equal', 'eq', 'neq', 'gt', 'gte', 'lt', 'lte', 'internal.member_2', 'internal.member_3'],
  ...['plus', 'minus', 'mul', 'div', 'abs', 'round', 'ceil', 'floor', 'to_number', 'count', 'sum', 'max', 'min'],
  ...['lower', 'upper', 'trim_space', 'startswith', 'endswith', 'contains', 'object.get', 'object.keys'],
  ...['is_string', 'is_number', 'is_boolean', 'is_array', 'is_object', 'is_null'],
]);
const MAX_CONSTANTS = 16;
const MAX_COUNT = 1000;

export function isFact([first]: ArgumentPath): boolean {
  return first === FACTS;
}

/** The facts that a line reads directly, each with values that could make the line hold. */
export function factTestsIn(rule: RuleNode, line: Expression, meanings: Meanings, numbers: number[]): FactTest[] {
  const call = callNodeOf(line);
  const operands = call?.args ?? [line.terms as Term];
  const declares = call ? call.name === 'assign' : !operands[0]?.type;
  if (line.negated || declares) return [];
  const leaves = operands.flatMap((operand, side) =>
    meanings.leavesOf(rule, operand, call?.name === 'internal.member_2' && side ? [null] : []),
  );
  const written = valuesOf(nodesIn(leaves.map(({ term }) => term)) as unknown as Term[]).slice(0, MAX_CONSTANTS);
  const calls = callsIn(line).map(({ name }) => name);
  const constants = calls.includes('count')
    ? [1, ...written.filter(Number.isInteger).map(Number)]
        .flatMap((count) => [count, count + 1])
        .map((count) => Array(Math.max(0, Math.min(count, MAX_COUNT))).fill(''))
    : written;
  const outermost = call && meanings.isBuiltin(rule, call) ? [call.name] : [];
  const probes = call ? constants : [true];
  return leaves.flatMap((leaf): FactTest[] => {
    const path = argumentOf(leaf) ?? [];
    if (leaf.hasDefault || !isFact(path)) return [];
    const end = path.indexOf(null);
    const fact = end < 0 ? path : path.slice(0, end);
    if ([...outermost, ...(leaf.through ?? [])].some((name) => !SIMPLE_BUILTINS.has(name)))
      return [{ path: fact, probes: [] }];
    const peersIn = (root: object) => inputPathsOf(namesIn(root).flatMap((name) => meanings.of(rule, name)));
    if (end < 0) return [{ path, probes, peers: peersIn(line) }];
    // The key into a collection may stand on another line.
    return [{ path: fact, below: path.slice(end), probes: [...probes, ...numbers], peers: peersIn(rule) }];
  });
}
