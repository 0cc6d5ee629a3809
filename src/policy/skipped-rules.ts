import type { PolicyInput } from '../schema/policy-input.js';
import { extended, isObject, type JsonObject } from '../util/json.js';
import { changedAt, selectorOf, valuesAt } from './argument-paths.js';
import { besidePeers } from './argument-peers.js';
import {
  type ArgumentPath,
  BESIDE_ARGUMENTS,
  FACTS,
  FIELDS,
  type Need,
  type NeedyRule,
  UNLIKELY,
} from './argument-uses.js';
import { SHAPES } from './shapes.js';
import { folded } from './spellings.js';

/** A call, with every reading of its arguments and the selectors that its tool declares. */
export interface ReadCall {
  input: PolicyInput;
  readings: JsonObject[];
  declared(): string[];
}

/** What one rule refuses a call with, if anything. */
export type AskRule = (input: PolicyInput) => unknown[];

type RefusalOf = (args: JsonObject) => unknown;

type Trial = [need: Need, probe: unknown][];

/** A refusal that probes drew from a rule, the arguments that held them, and the needs that they met. */
type Finding = [refusal: unknown, probed: JsonObject, lacking: Need[]];

/** Stands for a refusal where a rule got as far as a probe, which is not of the type that it needs. */
export const UNFIT_PROBE = {};

const MAX_JOINT_TRIALS = 64;
const MAX_KEYS_TRIED = 32;
const FIXES = {
  argument: 'Give the argument. If it is optional, have the rule read it with object.get.',
  fact: 'Have the host give the fact. If it is optional, have the rule read it with object.get.',
  field: 'Have the host give it, and any table list it. If it is optional, have the rule read it with object.get.',
};

/** The arguments, with the fields of `input` that are probed like them. An argument can pose as none of those. */
export function probedPartsOf(input: PolicyInput, used: string[]): JsonObject {
  const { args } = input.call;
  const names = BESIDE_ARGUMENTS.filter((name) => used.includes(name) || Object.hasOwn(args, name));
  if (names.length === 0) return args;
  const fieldOf = (name: string): unknown =>
    valuesAt(input, name.split('.').slice(1))[0] ?? (name === FACTS ? {} : undefined);
  return { ...args, ...Object.fromEntries(names.map((name) => [name, fieldOf(name)])) };
}

export function withArguments(input: PolicyInput, parts: JsonObject, tool = input.call.tool): PolicyInput {
  const args = { ...parts };
  let changed: unknown = extended(input, { call: extended(input.call, { args, tool }) });
  for (const name of BESIDE_ARGUMENTS.filter((name) => Object.hasOwn(parts, name))) {
    delete args[name];
    changed = changedAt(changed, name.split('.').slice(1), () => parts[name]);
  }
  return changed as PolicyInput;
}

/**
 * Rego skips a rule whose argument is missing, and a skipped refusal is an allow. So this fills the gaps with probes,
 * and gives a refusal if some value there would have made the rule refuse.
 */
export function refusalIfSkipped(
  rule: NeedyRule & { constants?: unknown[] },
  call: ReadCall,
  ask: AskRule,
): JsonObject | undefined {
  const { input, readings } = call;
  const refusalOf = (args: JsonObject, tool?: string): unknown => ask(withArguments(input, args, tool))[0];
  const hasKeys = rule.needs.some(isKey);
  for (const args of readings) {
    // A tool that plainly has no such argument is the rule's concern only if the rule picks it out.
    const toolHas = ({ path }: Need): boolean => hasArgument(call, args, path);
    const read = rule.needs.some(({ peers }) => peers) ? withArguments(input, args) : input;
    const needs = rule.needs
      .map((need) => besidePeers(need, read))
      .filter(
        (need) =>
          (need.tools?.includes(input.call.tool) ?? true) &&
          ((hasKeys && !SHAPES[need.expects]) || !isMet(need, args)) &&
          (rule.readsTool || toolHas(need)) &&
          !isSpelledOtherwise(need, args, call),
      );
    const ofArguments = needs.filter(({ path }) => !FIELDS.includes(path[0] ?? ''));
    for (const findings of [unlistedKeys(needs, args, refusalOf), gaps(needs, args, refusalOf, rule.constants)]) {
      for (const [refusal, probed, lacking] of findings) {
        const isOwn = lacking.some(isKey)
          ? ofArguments.length === 0 || ofArguments.some(toolHas)
          : lacking.every(toolHas);
        if (!isOwn && refusalOf(probed, UNLIKELY) !== undefined) continue;
        const refusesAnyway = readings.some((reading) => refusalOf(reading) !== undefined);
        return refusesAnyway ? undefined : worded(rule, refusal, lacking, args);
      }
    }
  }
  return undefined;
}

function hasArgument({ declared }: ReadCall, args: JsonObject, path: ArgumentPath): boolean {
  return (
    BESIDE_ARGUMENTS.includes(path[0] ?? '') ||
    valuesAt(args, path).some((value) => value !== undefined) ||
    declared().includes(selectorOf(path))
  );
}

/** @param constants Values that the rule might accept for a guessed need. */
function* gaps(needs: Need[], args: JsonObject, refusalOf: RefusalOf, constants: unknown[] = []): Generator<Finding> {
  const unmet = needs.filter((need) => !isKey(need) && !isMet(need, args));
  for (const trial of trialsOf(unmet)) {
    const probed = filled(args, trial);
    const refusal = refusalOf(probed);
    if (refusal === undefined) continue;
    const lacking = trial.map(([need]) => need);
    // A rule that refuses every value tests only that there is one.
    const acceptsSome = (need: Need): boolean =>
      [...need.probes, ...constants].some((value) => refusalOf(filled(args, [[need, value], ...trial])) === undefined);
    if (lacking.some((need) => !need.guessed || acceptsSome(need))) yield [refusal, probed, lacking];
  }
  for (const need of unmet) if (need.probes.length === 0 && !need.peers) yield [UNFIT_PROBE, args, [need]];
}

/**
 * A limit that a table lacks could be any limit. So a key is unlisted if the rule refuses something under a key of the
 * table, and nothing under this one. The rule itself tells that, since it may change the key's case or have a fallback.
 */
function* unlistedKeys(needs: Need[], args: JsonObject, refusalOf: RefusalOf): Generator<Finding> {
  const keys = needs.filter(isKey);
  if (keys.length === 0) return;
  const keyPaths = new Set(keys.map(({ path }) => String(path)));
  const others = needs.filter(({ path }) => !keyPaths.has(String(path)));
  const numeric = others.filter(
    ({ expects, path }) =>
      expects.startsWith('number') || valuesAt(args, path).some((value) => typeof value === 'number'),
  );
  const measured = numeric.length > 0 ? numeric : others.filter(({ guessed }) => !guessed);
  const trials = [...trialsOf(others.filter((need) => measured.includes(need) || !isMet(need, args))), []];
  const refusedIn = (keyed: JsonObject): JsonObject | undefined => {
    for (const trial of trials) {
      const probed = filled(keyed, trial, measured);
      const refusal = refusalOf(probed);
      if (refusal !== undefined && refusal !== UNFIT_PROBE) return probed;
    }
    return undefined;
  };
  // Two keys that are each listed may not be listed together.
  const isPair = keyPaths.size > 1 && numeric.length > 0;
  const isUnlisted = (key: Need, value: unknown): boolean =>
    (isPair || !meets(key, value)) &&
    [...new Set([value, value ?? UNLIKELY])].every((given) => !refusedIn(filled(args, [[key, given]], keys)));
  // Of a list of facts, such as a person's roles, one member with a limit is enough.
  const hasLimit = ({ path }: Need): boolean =>
    path[0] === FACTS && path.includes(null) && refusedIn(args) !== undefined;
  const suspects = keys
    .filter((key) => !hasLimit(key))
    .filter((key) => [...new Set(valuesAt(args, key.path))].some((value) => isUnlisted(key, value)))
    .filter((key) => filled(args, [[key, UNLIKELY]], keys) !== args)
    .map((key) => ({ ...key, probes: key.probes.slice(0, MAX_KEYS_TRIED) }));
  for (const listed of trialsOf(suspects)) {
    const keyed = filled(args, listed, suspects);
    const probed = refusedIn(keyed);
    const lacking = listed.map(([key]) => key);
    const acceptsSome = (): boolean => trials.some((trial) => refusalOf(filled(keyed, trial, measured)) === undefined);
    if (probed && (lacking.some(({ guessed }) => !guessed) || acceptsSome()))
      yield [refusalOf(probed), probed, lacking];
  }
}

function isKey({ expects }: Need): boolean {
  return expects === 'key';
}

function isMet(need: Need, args: JsonObject): boolean {
  return filled(args, [[need, UNLIKELY]]) === args;
}

/** The tool declares `dryRun` where the rule says `dry_run`, so the readings after the first are the true ones. */
function isSpelledOtherwise({ path }: Need, args: JsonObject, { readings, declared }: ReadCall): boolean {
  if (args !== readings[0] || readings.length === 1) return false;
  const name = selectorOf(path);
  return !declared().includes(name) && declared().map(folded).includes(folded(name));
}

/** Each gap alone, so that a refusal names no more than it must, and then all together. */
function* trialsOf(all: Need[]): Generator<Trial> {
  const needs = all.filter(({ probes }) => probes.length > 0);
  for (const need of needs) for (const probe of need.probes) yield [[need, probe]];
  if (needs.length < 2) return;
  let trials: Trial[] = [[]];
  for (const need of needs) {
    const longer = need.probes.flatMap((probe) => trials.map((trial): Trial => [...trial, [need, probe]]));
    trials = longer.slice(0, MAX_JOINT_TRIALS);
  }
  yield* trials;
}

function meets(need: Need, value: unknown): boolean {
  const { expects, probes, guessed } = need;
  const shape = SHAPES[expects];
  if (shape) return shape.fits(value, need);
  if (expects === 'key' || expects === 'label') return !guessed && probes.includes(value);
  if (expects === 'table') return Object.keys(value ?? {}).length > 0;
  if (expects === 'value') return value !== undefined && value !== null;
  return typeof value === 'number' || (expects === 'number or text' && typeof value === 'string');
}

function filled(args: JsonObject, trial: Trial, overwritten: Need[] = []): JsonObject {
  const fill = (root: unknown, [need, probe]: Trial[number]): unknown => {
    const rest = need.path.slice(need.optional);
    return changedAt(root, need.path.slice(0, need.optional), (holder) => {
      const isLeftOut = holder === undefined || (holder === null && (rest.length > 0 || need.guessed));
      return isLeftOut
        ? holder
        : changedAt(holder, rest, (value) => {
            if (!overwritten.includes(need) && meets(need, value)) return value;
            return need.expects === 'no numeral' ? Number(value) : probe;
          });
    });
  };
  return trial.reduce(fill, args) as JsonObject;
}

function wantedBy(need: Need): string {
  const { expects } = need;
  return (
    SHAPES[expects]?.wanted(need) ?? `a ${expects === 'key' || expects === 'label' ? 'key of its table' : expects}`
  );
}

function worded(
  { decision, code, message }: NeedyRule,
  refusal: unknown,
  lacking: Need[],
  args: JsonObject,
): JsonObject {
  const faults = lacking.map((need) => {
    const unfit = valuesAt(args, need.path).filter((value) => !meets(need, value));
    const isMissing = unfit.length > 0 && unfit.every((value) => value === undefined || value === null);
    const wanted = unfit.length === 0 && !isKey(need) && need.expects !== 'label' ? 'a list' : wantedBy(need);
    const fault = isMissing ? 'missing' : wanted === 'a table' ? 'empty' : `not ${wanted}`;
    return `"${selectorOf(need.path)}" is ${fault}`;
  });
  const firsts = lacking.map(({ path }) => path[0] ?? '');
  const kind = firsts.every((first) => first === FACTS)
    ? 'fact'
    : firsts.every((first) => FIELDS.includes(first))
      ? 'field'
      : 'argument';
  const lack = `The ${kind} ${[...new Set(faults)].join(' and ')}, so a rule cannot be checked`;
  return {
    ...(code !== undefined && { code }),
    ...(isObject(refusal) && typeof refusal.code === 'string' && { code: refusal.code }),
    message: message === undefined ? `${lack}.` : `${lack}: ${message}`,
    param: selectorOf(lacking[0]?.path ?? []),
    ...(decision === 'deny' && { fix: FIXES[kind] }),
  };
}
