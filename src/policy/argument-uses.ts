import { z } from 'zod';

/** Keys below `input.call.args`. `null` is each member of a collection. */
const pathSchema = z.array(z.string().nullable());
export type ArgumentPath = z.infer<typeof pathSchema>;

const needSchema = z.strictObject({
  path: pathSchema,
  expects: z.enum(['number', 'number or text', 'value', 'key']),
  /** Values that could make the rule refuse. For a `key`, all those of the table that the rule reads with it. */
  probes: z.array(z.unknown()),
  /** So many leading steps of `path` may be absent. */
  optional: z.int(),
  /** Where the Rego plainly says so, the only tools for which it matters. */
  tools: z.array(z.string()).optional(),
});
/** An argument without which Rego would skip a test, and so the rule. */
export type Need = z.infer<typeof needSchema>;

const needyRuleSchema = z.strictObject({
  decision: z.enum(['deny', 'ask']),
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

/** No argument or tool has this value. */
export const UNLIKELY = 'zonegate-probe-7f3a';
/** Beyond any limit that a rule sets. */
export const FAR = 1e15;
