import type { PolicyInput } from '../schema/policy-input.js';
import { extended, isObject, type JsonObject } from '../util/json.js';
import { changedAt, selectorOf, valuesAt } from './argument-paths.js';
import { type ArgumentPath, FACTS, type Need, type NeedyRule, UNLIKELY } from './argument-uses.js';
import { folded } from './spellings.js';

/** A call, with every reading of its arguments and the selectors that its tool declares. */
export interface ReadCall {
  input: PolicyInput;
  readings: JsonObject[];
  declared(): string[];
}

/** What one rule refuses a call with, if anything. */
export type AskRule = (input: PolicyInput) => unknown[];

type Trial = [need: Need, probe: unknown][];

type Lack = Pick<Need, 'path' | 'expects'> & Partial<Need>;

const MAX_JOINT_TRIALS = 64;
const FIX = 'Give the argument. If it is optional, have the rule read it with object.get.';
const FACT_FIX = 'Have the host give the fact. If it is optional, have the rule read it with object.get.';

export function withArguments(input: PolicyInput, args: JsonObject, tool = input.call.tool): PolicyInput {
  if (!Object.hasOwn(args, FACTS)) return extended(input, { call: extended(input.call, { args, tool }) });
  const { [FACTS]: facts, ...rest } = args;
  return extended(input, { call: extended(input.call, { args: rest, tool }), facts: facts as JsonObject });
}

/**
 * Rego skips a rule whose argument is missing, and a skipped refusal is an allow. So this fills the gaps with probes,
 * and gives a refusal if some value there would have made the rule refuse.
 */
export function refusalIfSkipped(rule: NeedyRule, call: ReadCall, ask: AskRule): JsonObject | undefined {
  const { input, readings } = call;
  const needs = rule.needs.filter(({ tools }) => tools?.includes(input.call.tool) ?? true);
  for (const args of readings) {
    // A tool that plainly has no such argument is the rule's concern only if the rule picks it out.
    const toolHas = ({ path }: Need): boolean => hasArgument(call, args, path);
    const unmet = needs.filter(
      (need) =>
        filled(args, [[need, UNLIKELY]]) !== args &&
        (rule.readsTool || toolHas(need)) &&
        !isSpelledOtherwise(need, args, call),
    );
    for (const key of unmet.filter(({ expects }) => expects === 'key')) {
      const refusal = refusalIfUnlisted(key, needs, args, (probed) => ask(withArguments(input, probed)));
      if (refusal !== undefined && ask(input).length === 0) return worded(rule, refusal, [key], args);
    }
    for (const trial of trialsOf(unmet.filter(({ expects }) => expects !== 'key'))) {
      const probed = filled(args, trial);
      const [refusal] = ask(withArguments(input, probed));
      if (refusal === undefined) continue;
      const lacking = trial.map(([need]) => need);
      if (!lacking.every(toolHas) && ask(withArguments(input, probed, UNLIKELY)).length > 0) continue;
      const refusesAnyway = readings.some((reading) => ask(withArguments(input, reading)).length > 0);
      return refusesAnyway ? undefined : worded(rule, refusal, lacking, args);
    }
  }
  return undefined;
}

export function hasArgument({ declared }: ReadCall, args: JsonObject, path: ArgumentPath): boolean {
  return (
    path[0] === FACTS ||
    valuesAt(args, path).some((value) => value !== undefined) ||
    declared().includes(selectorOf(path))
  );
}

/**
 * A limit that a table lacks could be any limit. So a key is unlisted if the rule refuses something under a key of the
 * table, and nothing under this one. The rule itself tells that, since it may change the key's case or have a fallback.
 */
function refusalIfUnlisted(
  key: Need,
  needs: Need[],
  args: JsonObject,
  refusalsOf: (args: JsonObject) => unknown[],
): unknown {
  const trials = [[], ...trialsOf(needs.filter(({ path }) => String(path) !== String(key.path)))];
  const refusalUnder = (value: unknown): unknown => {
    for (const trial of trials) {
      const [refusal] = refusalsOf(filled(args, [...trial, [key, value]], true));
      if (refusal !== undefined) return refusal;
    }
    return undefined;
  };
  const given = [...new Set(valuesAt(args, key.path))].filter((value) => !meets(key, value));
  if (given.every((value) => refusalUnder(value ?? UNLIKELY) !== undefined)) return undefined;
  for (const listed of key.probes) {
    const refusal = refusalUnder(listed);
    if (refusal !== undefined) return refusal;
  }
  return undefined;
}

/** The tool declares `dryRun` where the rule says `dry_run`, so the readings after the first are the true ones. */
function isSpelledOtherwise({ path }: Need, args: JsonObject, { readings, declared }: ReadCall): boolean {
  if (args !== readings[0] || readings.length === 1) return false;
  const name = selectorOf(path);
  return !declared().includes(name) && declared().map(folded).includes(folded(name));
}

/** Each gap alone, so that a refusal names no more than it must, and then all together. */
function* trialsOf(needs: Need[]): Generator<Trial> {
  for (const need of needs) for (const probe of need.probes) yield [[need, probe]];
  if (needs.length < 2) return;
  let trials: Trial[] = [[]];
  for (const need of needs) {
    const longer = need.probes.flatMap((probe) => trials.map((trial): Trial => [...trial, [need, probe]]));
    trials = longer.slice(0, MAX_JOINT_TRIALS);
  }
  yield* trials;
}

function meets({ expects, probes }: Lack, value: unknown): boolean {
  if (expects === 'key') return probes?.includes(value) === true;
  if (expects === 'value') return value !== undefined && value !== null;
  return typeof value === 'number' || (expects === 'number or text' && typeof value === 'string');
}

function filled(args: JsonObject, trial: Trial, overwrites = false): JsonObject {
  const fill = (root: unknown, [need, probe]: Trial[number]): unknown => {
    const rest = need.path.slice(need.optional);
    return changedAt(root, need.path.slice(0, need.optional), (holder) => {
      const isLeftOut = holder === undefined || (holder === null && rest.length > 0);
      return isLeftOut
        ? holder
        : changedAt(holder, rest, (value) => (!overwrites && meets(need, value) ? value : probe));
    });
  };
  return trial.reduce(fill, args) as JsonObject;
}

export function worded(
  { decision, message }: Pick<NeedyRule, 'decision' | 'message'>,
  refusal: unknown,
  lacking: Lack[],
  args: JsonObject,
): JsonObject {
  const faults = lacking.map((need) => {
    const unfit = valuesAt(args, need.path).filter((value) => !meets(need, value));
    const isMissing = unfit.every((value) => value === undefined || value === null);
    const fault =
      unfit.length === 0
        ? 'not a list'
        : isMissing
          ? 'missing'
          : `not a ${need.expects === 'key' ? 'key of its table' : need.expects}`;
    return `"${selectorOf(need.path)}" is ${fault}`;
  });
  const isFact = lacking.every(({ path }) => path[0] === FACTS);
  const lack = `The ${isFact ? 'fact' : 'argument'} ${[...new Set(faults)].join(' and ')}, so a rule cannot be checked`;
  return {
    ...(isObject(refusal) && typeof refusal.code === 'string' && { code: refusal.code }),
    message: message === undefined ? `${lack}.` : `${lack}: ${message}`,
    param: selectorOf(lacking[0]?.path ?? []),
    ...(decision === 'deny' && { fix: isFact ? FACT_FIX : FIX }),
  };
}
