import type { PolicyInput } from '../schema/policy-input.js';
import type { Verdict } from '../schema/verdict.js';
import type { JsonObject } from '../util/json.js';
import { changedAt, keysAlong, valuesAt } from './argument-paths.js';
import { type ArgumentPath, FAR, UNLIKELY } from './argument-uses.js';
import { hasArgument, type ReadCall, withArguments, worded } from './skipped-rules.js';

type Reasons = Verdict['reasons'];
/** Gives nothing if a rule cannot take a value. */
type Ask = (input: PolicyInput) => Reasons | undefined;

const ARGUMENT =
  /(\bis_\w+\(|[{;\n]\s*|(?<=\w)\[(?:\w+\()*)?(?:[\w.]+\.)?\bargs((?:\.\w+|\["[^"\n]+"\]|\[\w+\])+)(?=(.{0,9}))/g;
const STEP = /\.(\w+)|\["([^"]+)"\]|\[\w+\]/g;
const NOT_EMPTY = /^(?:\s*!=\s*(?:""|null)|\)\s*>)/;
const TEXT = /"([^"\\\n]+)"/g;
const NUMBER = /(?<![\w.])[1-9]\d*(?:\.\d+)?/g;
const PROBES = [FAR, -FAR, UNLIKELY, []];

/**
 * A stored bundle need not say how its Rego uses arguments, and only `opa` can parse Rego. So this takes their names from the
 * text. A missing one counts if the rules refuse one value in its place and accept another.
 */
export class UnanalysedRules {
  readonly read: ArgumentPath[];
  readonly #required: ArgumentPath[];
  readonly #keys: ArgumentPath[];
  readonly #texts: string[];
  readonly #values: unknown[];

  constructor(sources: Record<string, string>) {
    const rego = Object.values(sources).join('\n');
    const uses = Array.from(rego.matchAll(ARGUMENT), ([, before = '', steps = '', after = '']) => ({
      path: Array.from(steps.matchAll(STEP), ([, name, quoted]) => name ?? quoted ?? null),
      isKey: before.startsWith('['),
      testsPresence:
        before.startsWith('is_') || NOT_EMPTY.test(after) || (before !== '' && /^\s*(?:[;}#]|$)/.test(after)),
    }));
    const optional = new Set(uses.filter(({ testsPresence }) => testsPresence).map(({ path }) => String(path)));
    this.read = distinct(uses.flatMap(({ path }) => keysAlong(path)));
    this.#required = distinct(uses.map(({ path }) => path)).filter((path) => !optional.has(String(path)));
    this.#keys = distinct(uses.filter(({ isKey }) => isKey).map(({ path }) => path));
    this.#texts = [...new Set(Array.from(rego.matchAll(TEXT), ([, text = '']) => text))];
    this.#values = [FAR, -FAR, UNLIKELY, true, ...new Set(rego.match(NUMBER)?.map(Number)), ...this.#texts];
  }

  refusalsIfSkipped(call: ReadCall, ask: Ask): Reasons {
    return [...this.#missing(call, ask), ...this.#unlisted(call, ask)];
  }

  /** A key is unlisted if numbers matter under some other key, and not under this one. */
  #unlisted({ input }: ReadCall, ask: Ask): Reasons {
    const { args } = input.call;
    const refusalsAt = (keyed: JsonObject, number: number): Reasons => {
      const extreme = (root: unknown, path: ArgumentPath): unknown =>
        changedAt(root, path, (old) => (typeof old === 'number' ? number : old));
      return ask(withArguments(input, this.read.reduce(extreme, keyed) as JsonObject)) ?? [];
    };
    const limitsIn = (keyed: JsonObject): Reasons => {
      const [high, low] = [refusalsAt(keyed, FAR), refusalsAt(keyed, -FAR)];
      return high.length === low.length ? [] : high.length > low.length ? high : low;
    };
    const hasNumber = this.read.some((path) => valuesAt(args, path).some((value) => typeof value === 'number'));
    if (this.#keys.length === 0 || !hasNumber || limitsIn(args).length > 0) return [];
    return this.#keys.flatMap((path) => {
      const [limit] = this.#texts.flatMap((text) => limitsIn(changedAt(args, path, () => text) as JsonObject));
      return limit
        ? [{ decision: limit.decision, rule: worded(limit, limit.rule, [{ path, expects: 'key' }], args) }]
        : [];
    });
  }

  #missing(call: ReadCall, ask: Ask): Reasons {
    const { input } = call;
    const { args, tool } = input.call;
    const mayBePicked = this.#texts.some((text) => tool.includes(text));
    return this.#required.flatMap((path) => {
      const given = (value: unknown): JsonObject => changedAt(args, path, (old) => old ?? value) as JsonObject;
      const isOwn = call.readings.some((reading) => hasArgument(call, reading, path));
      if (given(UNLIKELY) === args || !(isOwn || mayBePicked)) return [];

      for (const probe of PROBES) {
        const [refusal] = ask(withArguments(input, given(probe))) ?? [];
        if (!refusal || (!isOwn && ask(withArguments(input, given(probe), UNLIKELY))?.length !== 0)) continue;
        const { decision, rule } = refusal;
        const passes = (value: unknown): boolean =>
          ask(withArguments(input, given(value)))?.every((other) => other.decision !== decision) === true;
        return this.#values.some(passes)
          ? [{ decision, rule: worded({ decision }, rule, [{ path, expects: 'value' }], args) }]
          : [];
      }
      return [];
    });
  }
}

function distinct(paths: ArgumentPath[]): ArgumentPath[] {
  return [...new Map(paths.map((path) => [String(path), path])).values()];
}
