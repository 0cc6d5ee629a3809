import { z } from 'zod';

/** Keys below `input.call.args`. `null` is each member of a collection. */
const pathSchema = z.array(z.string().nullable());
export type ArgumentPath = z.infer<typeof pathSchema>;

const needSchema = z.strictObject({
  path: pathSchema,
  /**
   * A `key` chooses a limit from a table, and a `label` only the refusal's words. `src/policy/shapes.ts` explains the last five.
   */
  expects: z.enum([
    'number',
    'number or text',
    'value',
    'key',
    'label',
    'table',
    'exact',
    'true',
    'no numeral',
    'parts',
    'keys',
  ]),
  /** Values that could make the rule refuse. For a `key` or a `label`, all those of the table. With none and no `peers`, any might. */
  probes: z.array(z.unknown()),
  /** Paths from `input` to what the rule compares it with. For a `key`, to its table. */
  peers: z.array(pathSchema).optional(),
  /** For a collection: the steps to what is compared. */
  below: pathSchema.optional(),
  /** For `parts`: the text that it is split at, and how many parts the rule reads. */
  split: z.tuple([z.string(), z.int()]).optional(),
  /** The Rego may have another use for it. So it counts only if the rule also accepts some value. */
  guessed: z.boolean().optional(),
  /** So many leading steps of `path` may be absent. */
  optional: z.int(),
  /** Where the Rego plainly says so, the only tools for which it matters. */
  tools: z.array(z.string()).optional(),
});
/** An argument without which Rego would skip a test, and so the rule. */
export type Need = z.infer<typeof needSchema>;

const needyRuleSchema = z.strictObject({
  decision: z.enum(['deny', 'ask']),
  /** Its code, if that is constant. */
  code: z.string().optional(),
  /** Its message, if that is constant. Any other might quote a probe. */
  message: z.string().optional(),
  readsTool: z.boolean(),
  needs: z.array(needSchema),
});
export type NeedyRule = z.infer<typeof needyRuleSchema>;

/** How the user's Rego uses a call's arguments. Bundles store this. */
export const argumentUsesSchema = z.strictObject({
  read: z.array(pathSchema),
  /** The Wasm can evaluate each of these alone, by its index. */
  rules: z.array(needyRuleSchema),
});
export type ArgumentUses = z.infer<typeof argumentUsesSchema>;

/** The host's facts are probed like arguments, as if they stood under this key. */
export const FACTS = 'input.facts';
/** So are these, where they are the key of a table. */
export const CALLER = ['input.call.role', 'input.call.agent', 'input.call.subject'];
/** And these wherever they stand, since a call may lack them. */
export const OPTIONAL_FIELDS = [
  'input.call.subject',
  'input.call.cwd',
  'input.call.pack',
  'input.call.parent_roles',
  'input.limits',
];
export const FIELDS = [...new Set([...CALLER, ...OPTIONAL_FIELDS])];
export const BESIDE_ARGUMENTS = [FACTS, ...FIELDS];

/** No argument or tool has this value. */
export const UNLIKELY = 'zonegate-probe-7f3a';
/** No table has this key, and both `lower` and `to_number` take it. */
export const UNLIKELY_KEY = '-7310737.5';
/** Beyond any limit that a rule sets. */
export const FAR = 1e15;
const MAX_BETWEEN = 8;

/** Probes for a rule with these numbers in it. It may refuse only a range, as a tier between two limits does. */
export function numbersAround(literals: number[]): number[] {
  const limits = [...new Set(literals)].sort((a, b) => a - b);
  const between = limits.slice(1).map((limit, index) => (limit + (limits[index] ?? 0)) / 2);
  return [FAR, -FAR, 0, ...between.slice(-MAX_BETWEEN)];
}
