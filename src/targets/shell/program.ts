import { z } from 'zod';
import { type Effect, effectSchema, kindSchema } from '../../schema/target.js';

const wordKindSchema = kindSchema(
  ...(['email', 'channel', 'path', 'url', 'text', 'data', 'any', 'switch'] as const),
  ...(['input', 'output', 'local', 'directory', 'upload', 'download', 'suffix'] as const),
  ...(['program', 'command', 'variable', 'sed', 'awk'] as const),
);
export type WordKind = z.infer<typeof wordKindSchema>;

/** What a flag's value or an operand means to its program. */
export interface Meaning {
  kind: WordKind;
  effect?: Effect;
  /** Why its outcome cannot be known. */
  opaque?: string;
  /** A regular expression. Any other value is opaque. */
  only?: string;
  /** The flag's value is optional, and never the next word. */
  attached?: boolean;
  /** The flag's value may look like a flag, as the pattern of `grep -e` does. */
  dashed?: boolean;
  /** What the program assumes for a URL without one, if not https. */
  scheme?: 'http';
  /** How the flag changes the rest of the command. */
  implies?: Usage;
}

export type Declared = WordKind | Meaning;

interface Usage {
  effect?: Effect;
  opaque?: string | false;
  operands?: Declared | Declared[];
  /** The last of several operands, as the destination of `cp`. */
  last?: Declared;
  /** The operand that the program assumes when none reaches the last kind in `operands`. */
  default?: string;
  /** Where another command is piped into it, it reads that in place of its `default`. */
  filter?: boolean;
  /** It opens no file in a folder that it is given. */
  shallow?: boolean;
  /** It follows the symlinks in a folder that it is given. */
  follows?: boolean;
}

export interface Program extends Usage {
  effect: Effect;
  /** A key may hold several names, with spaces between them. */
  flags?: Record<string, Declared>;
  /** The flags that take no value. `-<n>` stands for a number, as in `head -5`. */
  switches?: string;
  /** Flags end at the first operand. */
  ordered?: boolean;
  /** It works on the project in its working folder, without naming it. */
  project?: boolean;
  /** It has no declaration. */
  isUnknown?: true;
  stdin?: 'mail';
  subcommands?: Record<string, Program>;
}

function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const declaredSchema: z.ZodType<Declared> = z.preprocess(
  (declared) => (typeof declared === 'string' ? { kind: declared } : declared),
  z.strictObject({
    kind: wordKindSchema,
    effect: effectSchema.optional(),
    opaque: z.string().min(1).optional(),
    only: z.string().refine(isRegExp, 'it is not a regular expression').optional(),
    attached: z.boolean().optional(),
    dashed: z.boolean().optional(),
    scheme: z.literal('http').optional(),
    implies: z.lazy(() => usageSchema).optional(),
  }),
);

const usageSchema = z.strictObject({
  effect: effectSchema.optional(),
  opaque: z.union([z.string().min(1), z.literal(false)]).optional(),
  operands: z.preprocess((operands) => [operands].flat(), z.array(declaredSchema).min(1)).optional(),
  last: declaredSchema.optional(),
  default: z.string().optional(),
  filter: z.boolean().optional(),
  shallow: z.boolean().optional(),
  follows: z.boolean().optional(),
});

export const programSchema: z.ZodType<Program> = usageSchema.extend({
  effect: effectSchema,
  flags: z.record(z.string(), declaredSchema).optional(),
  switches: z.string().optional(),
  ordered: z.boolean().optional(),
  project: z.boolean().optional(),
  stdin: z.literal('mail').optional(),
  subcommands: z.lazy(() => z.record(z.string(), programSchema)).optional(),
});
